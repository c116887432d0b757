#include <catch2/catch.hpp>

#include "config/files.hpp"
#include "rest/webhook.hpp"
#include "server/fixture.hpp"

namespace mergebot::testing {
namespace {

int deliver_signed(const ServiceFixture& bot, const std::string& body, http::Headers headers = {}) {
  headers.emplace("X-Hub-Signature-256", rest::sign(bot.configuration.webhook_secret, body));
  headers.emplace("X-GitHub-Event", "ping");
  headers.emplace("X-GitHub-Delivery", "1");
  headers.emplace("Content-Type", "application/json");
  return bot.client->send({"POST", bot.url("/webhook"), headers, body}, {}).status;
}

std::int64_t stored_deliveries(ServiceFixture& bot) {
  return bot.service->store().read(
      [](store::Db& db) { return db.first("SELECT count(*) FROM deliveries", {}, &store::Row::integer).value(); });
}

void run_sql(ServiceFixture& bot, const std::string& script) {
  bot.service->store().write([&](store::Db& db) { db.run_script(script); });
}

sandbox::Delivery command_delivery(ServiceFixture& bot) {
  auto& repo = bot.github.create_repository("acme/widgets");
  repo.comment(repo.open_pull({}), "alice", "@mergebot status");
  return bot.github.webhooks().take().back();
}

}  // namespace

using Catch::Contains;

TEST_CASE_METHOD(ServiceFixture, "the health routes are open") {
  for (const std::string method : {"GET", "HEAD"}) {
    CHECK(client->send({method, url("/healthz")}, {}).status == 200);
    CHECK(client->send({method, url("/readyz")}, {}).status == 200);
  }
  run_sql(*this, "ALTER TABLE repos RENAME TO damaged");
  CHECK(client->send({"GET", url("/readyz")}, {}).status >= 500);
}

TEST_CASE_METHOD(ServiceFixture, "a bad delivery is refused by its kind of fault, whatever its size") {
  const std::string padding(GENERATE(0, 1'000'000), ' ');
  CHECK(deliver_signed(*this, padding + "{}") == 204);
  CHECK(deliver_signed(*this, padding + "{}", {{"X-Hub-Signature-256", ""}}) == 401);
  CHECK(deliver_signed(*this, padding + "{", {{"X-Hub-Signature-256", rest::sign("other", padding + "{")}}) == 401);
  CHECK(deliver_signed(*this, padding + "{", {{"X-GitHub-Event", "push"}}) == 400);
  CHECK(deliver_signed(*this, padding + std::string(65, '[') + std::string(65, ']'), {{"X-GitHub-Event", "push"}}) ==
        400);
  CHECK(deliver_signed(*this, padding + "{}", {{"X-GitHub-Delivery", ""}}) == 400);
  CHECK(stored_deliveries(*this) == 0);
}

TEST_CASE_METHOD(ServiceFixture, "while the webhook secret is changed, the previous one is taken too") {
  const auto signed_with = [&](const std::string& secret) {
    return deliver_signed(*this, "{}", {{"X-Hub-Signature-256", rest::sign(secret, "{}")}});
  };
  CHECK(signed_with("") == 401);
  configuration.previous_webhook_secret = std::exchange(configuration.webhook_secret, "new secret");
  restart();
  CHECK(signed_with("new secret") == 204);
  CHECK(signed_with("hook secret") == 204);
  CHECK(signed_with("other") == 401);
}

TEST_CASE_METHOD(ServiceFixture, "a delivery past 25 MB gets a 413") {
  CHECK(deliver_signed(*this, std::string((25U << 20U) + 1, ' ')) == 413);
}

TEST_CASE_METHOD(ServiceFixture, "a delivery is acknowledged only once it is stored") {
  sandbox::Delivery delivery = command_delivery(*this);
  delivery.payload.append(GENERATE(0, 1'000'000), ' ');
  run_sql(*this, "CREATE TRIGGER full BEFORE INSERT ON deliveries BEGIN SELECT raise(ABORT, 'disk full'); END");
  CHECK(github.webhooks().send(delivery) == 503);
  run_sql(*this, "DROP TRIGGER full");
  CHECK(github.webhooks().send(delivery) == 202);
  CHECK(stored_deliveries(*this) == 1);
  CHECK(github.webhooks().send(delivery) == 202);
  CHECK(stored_deliveries(*this) == 1);
}

TEST_CASE_METHOD(ServiceFixture, "secrets that are not given are generated, used and kept") {
  CHECK_FALSE(exists(configuration.data_dir / "admin-token"));
  CHECK(status(configuration.data_dir).permissions() == std::filesystem::perms::owner_all);
  configuration.admin_token = configuration.webhook_secret = "";
  restart();
  const std::string token = config::read_secret(configuration.data_dir / "admin-token");
  restart();
  CHECK(repo_api("GET", "/rules").status == 401);
  CHECK(deliver_signed(*this, "{}") == 401);
  configuration.admin_token = token;
  configuration.webhook_secret = config::read_secret(configuration.data_dir / "webhook-secret");
  CHECK(repo_api("GET", "/rules").status == 200);
  CHECK(deliver_signed(*this, "{}") == 204);
}

TEST_CASE_METHOD(ServiceFixture, "a second service on one data directory is refused") {
  CHECK_THROWS_WITH(server::Service(configuration, clock), Contains("another mergebot"));
  CHECK(repo_api("PUT", "/rules", rules_named("Core")).status == 200);
}

TEST_CASE_METHOD(ServiceFixture, "a start that fails creates nothing") {
  config::Service other = configuration;
  other.data_dir = directory.path() / "other";
  std::string cause;
  SECTION("port in use") {
    other.port = service->port();
    cause = "in use";
  }
  SECTION("bad key") {
    other.private_key = "nonsense";
    cause = "key";
  }
  SECTION("bad CA file") {
    other.ca_file = directory.path() / "missing.pem";
    cause = "missing.pem";
  }
  CHECK_THROWS_WITH(server::Service(other, clock), Contains(cause));
  CHECK_FALSE(exists(other.data_dir));
}

TEST_CASE_METHOD(ServiceFixture, "a database from a newer release is left as it is") {
  run_sql(*this, "PRAGMA user_version = 9999");
  service.reset();
  const std::string before = config::read_bytes(configuration.data_dir / "mergebot.db");
  configuration.admin_token = "";
  CHECK_THROWS_WITH(restart(), Contains("newer release"));
  CHECK((config::read_bytes(configuration.data_dir / "mergebot.db") == before));
  CHECK_FALSE(exists(configuration.data_dir / "admin-token"));
}

}  // namespace mergebot::testing
