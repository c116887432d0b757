#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <fstream>
#include <optional>

#include "config/files.hpp"
#include "engine/app/documents.hpp"
#include "http/url.hpp"
#include "sandbox/apps.hpp"
#include "sandbox/github.hpp"
#include "server/app/service.hpp"
#include "server/setup/doctor.hpp"
#include "server/setup/manifest.hpp"
#include "server/setup/wizard.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::testing {
namespace {

using Catch::Contains;
namespace setup = server::setup;

struct FreshInstall {
  FreshInstall() { wizard.emplace(load(), clock); }

  [[nodiscard]] config::Service load() const {
    return config::load_service({}, variables, config::Credentials::optional);
  }
  [[nodiscard]] std::string url(const std::string& path) const {
    return "http://127.0.0.1:" + std::to_string(wizard->port()) + path;
  }

  http::Response send(const std::string& method, const std::string& target, const http::Query& form = {}) {
    std::string body;
    for (const auto& [name, value] : form) body += (body.empty() ? "" : "&") + name + "=" + http::percent_encode(value);
    page = client->send({method, target, {{"Cookie", cookie}}, body}, {});
    const auto given = http::header(page.headers, "Set-Cookie");
    if (!given.empty()) cookie = given.substr(0, given.find(';'));
    return page;
  }

  /// The rest of an attribute of the last page.
  [[nodiscard]] std::string after(const std::string& start) const {
    REQUIRE_THAT(page.body, Contains(start));
    const auto from = page.body.find(start) + start.size();
    return replace_all(page.body.substr(from, page.body.find('"', from) - from), "&quot;", "\"");
  }

  http::Response submit(http::Query form = {}) {
    send("GET", url("/setup"));
    form.insert({{"csrf", after(R"(name="csrf" value=")")},
                 {"token", config::read_secret(data / "admin-token")},
                 {"organization", "acme"},
                 {"name", "mergebot"},
                 {"public_url", url("/")}});
    return send("POST", url("/setup"), form);
  }

  /// Where GitHub sends the browser back to.
  std::string create_app() {
    REQUIRE(submit().status == 200);
    return send("POST", after("action=\""), {{"manifest", after(R"(name="manifest" value=")")}}).headers.at("Location");
  }

  ManualClock clock;
  TemporaryDirectory directory;
  std::filesystem::path data = directory.path() / "data";
  sandbox::GitHub hub{clock, directory.path() / "github"};
  config::Environment variables{
      {"MERGEBOT_GITHUB_URL", hub.web_url()}, {"MERGEBOT_DATA_DIR", data.string()}, {"MERGEBOT_LISTEN", "127.0.0.1:0"}};
  std::optional<setup::Wizard> wizard;
  std::unique_ptr<http::Client> client = http::make_client({});
  std::string cookie;
  http::Response page;
};

struct FinishedInstall : FreshInstall {
  FinishedInstall() {
    REQUIRE(send("GET", create_app()).status == 303);
    wizard.reset();
    record.delivery_statuses = {202, 204};
  }

  std::string doctor(Clock& time) const {
    std::string lines;
    setup::examine({}, variables, time, [&](const setup::Finding& finding) { lines += line_of(finding) + "\n"; });
    return lines;
  }

  sandbox::Repo& repo = hub.create_repository("acme/widgets");
  sandbox::AppRecord& record = sandbox::app_record(repo);
};

}  // namespace

TEST_CASE_METHOD(FreshInstall, "until it is set up, the service is alive but not ready") {
  CHECK(send("GET", url("/healthz")).status == 200);
  CHECK(send("GET", url("/readyz")).status == 503);
  CHECK(send("POST", url("/webhook")).status == 503);
  CHECK(send("GET", url("/")).headers.at("Location") == "/setup");
}

TEST_CASE_METHOD(FreshInstall, "the form names every fault, and keeps what was typed") {
  CHECK(submit({{"token", "wrong"}}).status == 403);
  CHECK_THAT(page.body, Contains("not the admin token") && Contains("value=\"acme\"") && !Contains("manifest"));
  CHECK(submit({{"organization", "a/b"}, {"name", "<b>"}, {"public_url", "ftp://x"}}).status == 422);
  CHECK_THAT(page.body, Contains("Write the organization") && Contains("1 to 34") && Contains("will not do"));
  CHECK_THAT(page.body, !Contains("<b>"));
}

TEST_CASE_METHOD(FreshInstall, "the manifest goes to the owner's settings, and asks for what the docs list") {
  submit({{"organization", ""}});
  CHECK_THAT(after("action=\""), Catch::StartsWith(hub.web_url() + "/settings/apps/new?state="));
  submit();
  CHECK_THAT(after("action=\""), Catch::StartsWith(hub.web_url() + "/organizations/acme/settings/apps/new?state="));
  CHECK_THAT(page.headers.at("Content-Security-Policy"), Contains("form-action 'self' " + hub.web_url()));

  github::Grants listed;
  const std::string docs = config::read_bytes(MERGEBOT_SERVICE_DOCS);
  const auto identifier = [](std::string_view words) { return replace_all(lower(trim(words)), " ", "_"); };
  for (const auto line : split_lines(docs)) {
    const auto cells = split(line, "|");
    if (cells.size() != 6 || !cells[2].starts_with(" Read")) continue;
    const auto name = replace_all(replace_all(identifier(cells[1]), "commit_", ""), "_(organization)", "");
    listed.permissions[name] = contains(cells[2], "write") ? "write" : "read";
    for (const auto event : split(cells[4], ",")) {
      if (!trim(event).empty()) listed.events.push_back(identifier(event));
    }
  }
  const auto manifest = nlohmann::json::parse(after(R"(name="manifest" value=")"));
  CHECK(manifest.at("default_permissions").dump() == nlohmann::json(listed.permissions).dump());
  CHECK(manifest.at("default_events").get<Strings>() == listed.events);
  CHECK(manifest.at("hook_attributes").at("url").get<std::string>() == url("/webhook"));
}

TEST_CASE_METHOD(FreshInstall, "only the browser that began the set-up can finish it") {
  const std::string callback = create_app();
  CHECK(send("GET", callback + "0").status == 403);
  cookie.clear();
  CHECK(send("GET", callback).status == 403);
  CHECK(hub.traffic().count("POST", "*/conversions") == 0);
  CHECK_FALSE(load().has_credentials());
}

TEST_CASE_METHOD(FreshInstall, "a failure at GitHub or on the disk is mended by a reload") {
  const std::string callback = create_app();
  hub.traffic().inject({.method = "POST", .path = "*/conversions", .status = 422, .message = "Not today"});
  CHECK(send("GET", callback).status == 502);
  CHECK_THAT(page.body, Contains("Not today") && Contains("value=\"acme\""));
  create_directory(data / "github-app.yaml.new");
  CHECK(send("GET", callback).status == 500);
  CHECK_FALSE(wizard->done());
  std::filesystem::remove(data / "github-app.yaml.new");
  CHECK(send("GET", callback).status == 303);
  CHECK(page.headers.at("Location") == hub.web_url() + "/apps/mergebot/installations/new");
  CHECK(wizard->done());
  CHECK(send("GET", url("/setup")).status == 404);
  CHECK(send("GET", callback).status == 404);
}

TEST_CASE_METHOD(FinishedInstall, "later starts use the stored App, unless other credentials are configured") {
  using std::filesystem::perms;
  CHECK(status(data / "github-app.yaml").permissions() == (perms::owner_read | perms::owner_write));
  const auto stored =
      config::load_service({}, {{"MERGEBOT_DATA_DIR", data.string()}, {"MERGEBOT_WEBHOOK_SECRET", "old"}});
  CHECK(stored.app_id == sandbox::app_id);
  CHECK(stored.private_key == trim(sandbox::GitHub::private_key()));
  CHECK(stored.webhook_secret == sandbox::manifest_webhook_secret);
  CHECK(stored.client_secret == sandbox::client_secret);
  CHECK(stored.github_api_url == hub.api_url());

  const server::Service service(load(), clock);
  CHECK(send("GET", "http://127.0.0.1:" + std::to_string(service.port()) + "/setup").status == 404);
  variables["MERGEBOT_GITHUB_TOKEN"] = "token";
  CHECK(load().app_id.empty());
}

TEST_CASE_METHOD(FinishedInstall, "the stored App's key and webhook secret can be replaced one at a time") {
  const std::string stored_secret = sandbox::manifest_webhook_secret;
  variables["MERGEBOT_PRIVATE_KEY"] = "-----BEGIN RSA PRIVATE KEY-----\nsecond\n-----END RSA PRIVATE KEY-----";
  CHECK_THAT(load().private_key, Contains("second"));
  CHECK(load().app_id == sandbox::app_id);
  CHECK(load().webhook_secret == stored_secret);

  variables["MERGEBOT_WEBHOOK_SECRET"] = "the-next-secret";
  variables["MERGEBOT_PREVIOUS_WEBHOOK_SECRET"] = stored_secret;
  CHECK(load().webhook_secret == "the-next-secret");
}

TEST_CASE_METHOD(FinishedInstall, "a secret that the App's file names counts like one that it holds") {
  config::write_privately(data / "new.pem", sandbox::GitHub::private_key());
  config::write_privately(data / "hook", "the-stored-secret");
  config::write_privately(data / "github-app.yaml",
                          "{app_id: 7, private_key_file: new.pem, webhook_secret_file: hook}");
  variables["MERGEBOT_WEBHOOK_SECRET"] = "from-before-the-app";
  CHECK(load().private_key == trim(sandbox::GitHub::private_key()));
  CHECK(load().webhook_secret == "the-stored-secret");

  variables["MERGEBOT_PRIVATE_KEY"] = "-----BEGIN RSA PRIVATE KEY-----\nsecond\n-----END RSA PRIVATE KEY-----";
  CHECK_THAT(load().private_key, Contains("second"));
}

TEST_CASE_METHOD(FinishedInstall, "the doctor finds nothing wrong after the set-up, and changes nothing") {
  const std::string before = config::read_bytes(data / "mergebot.db");
  const std::string lines = doctor(clock);
  CHECK_THAT(lines, !Contains("FAIL") && !Contains("warn"));
  for (const char* subject : {"configuration", "git", "database", "key", "clock", "app", "installation on acme",
                              "webhooks", "acme/widgets"}) {
    CHECK_THAT(lines, Contains(std::string("ok    ") + subject + ":"));
  }
  const bool unchanged = config::read_bytes(data / "mergebot.db") == before;
  CHECK(unchanged);
  CHECK(hub.traffic().mistakes().empty());
}

TEST_CASE_METHOD(FinishedInstall, "the doctor carries on past each fault") {
  record.asked.permissions["checks"] = "read";
  std::erase(record.accepted.events, "push");
  record.delivery_statuses = {0, 202};
  repo.protect("main", {.refuses_pushes = true, .ruleset = true});
  {
    store::Store database(data / "mergebot.db");
    engine::save_document(database, {"acme/widgets", store::DocumentKind::settings, "ana"}, "merge: {method: push}");
  }
  CHECK_THAT(doctor(clock), Contains("FAIL  app: mergebot lacks the permission checks (write)") &&
                                Contains("FAIL  installation on acme: it lacks the event push") &&
                                Contains("FAIL  webhooks: 1 of the last 2 failed, most recently with no answer") &&
                                Contains("FAIL  acme/widgets: the rule pull_request on main stops `push`"));

  std::ofstream(data / "mergebot.db") << "not a database, however long one looks at it";
  variables.insert({{"MERGEBOT_APP_ID", "7"}, {"MERGEBOT_PRIVATE_KEY", "hunter2"}});
  ManualClock fast;
  fast.advance(std::chrono::minutes(5));
  CHECK_THAT(doctor(fast), Contains("FAIL  database") && Contains("FAIL  key") &&
                               Contains("FAIL  clock: 300 s ahead") && !Contains("hunter2"));
}

TEST_CASE("findings weigh what was read") {
  using setup::Health;
  const auto branch = [](const github::BranchFacts& facts, MergeMethod method) {
    return setup::judge_branch("acme/widgets", facts, method);
  };
  github::InstallationFacts personal{.personal = true, .grants = setup::needed_grants()};
  personal.grants.permissions.erase("members");
  const std::vector<std::pair<setup::Finding, Health>> cases{
      {setup::judge_clock(std::chrono::seconds(-30)), Health::warning},
      {setup::judge_clock(std::nullopt), Health::warning},
      {setup::judge_deliveries({{"push", 202}, {"ping", 503}}), Health::ok},
      {setup::judge_deliveries({{"push", 202}, {"push", 401}}), Health::warning},
      {setup::judge_deliveries({{"push", 302}}), Health::failure},
      {setup::judge_deliveries({}), Health::warning},
      {setup::judge_token({"bot", Strings{"repo", "workflow", "admin:org"}}), Health::ok},
      {setup::judge_token({"bot", Strings{"repo"}}), Health::failure},
      {setup::judge_token({"bot"}), Health::warning},
      {setup::judge_installation(personal, setup::needed_grants()), Health::ok},
      {setup::judge_installation({.suspended = true}, {}), Health::failure},
      {branch({.disabled_methods = {"squash"}}, MergeMethod::squash), Health::failure},
      {branch({.has_protection = true}, MergeMethod::squash), Health::ok},
      {branch({.has_protection = true}, MergeMethod::push), Health::warning},
      {branch({.rules = {{"pull_request", true}}}, MergeMethod::push), Health::ok},
      {branch({.rules = {{"pull_request", false, {"merge"}}}}, MergeMethod::squash), Health::failure},
      {branch({.rules = {{"required_linear_history", false}}}, MergeMethod::merge), Health::failure},
  };
  for (const auto& [finding, expected] : cases) {
    INFO(line_of(finding));
    CHECK(finding.health == expected);
    CHECK(finding.remedy.empty() == (expected == Health::ok));
  }
}

}  // namespace mergebot::testing
