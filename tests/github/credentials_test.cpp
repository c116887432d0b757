#include <openssl/evp.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <latch>

#include "base/side_by_side.hpp"
#include "github/jwt.hpp"
#include "github/scripted_github.hpp"
#include "rest/json.hpp"

namespace mergebot::testing {

using namespace std::chrono_literals;
using Catch::Contains;

namespace {

const std::string token_route = "POST /app/installations/5/access_tokens";
const std::string lookup_route = "GET " + repo_root + "/installation";
const std::string labels_route = "GET " + repo_root + "/labels";

std::string from_base64_url(std::string_view encoded) {
  auto text = replace_all(replace_all(encoded, "-", "+"), "_", "/");
  text.append((4 - text.size() % 4) % 4, '=');
  std::string bytes(text.size(), '\0');
  EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), reinterpret_cast<const unsigned char*>(text.data()),
                  static_cast<int>(text.size()));
  return bytes.substr(0, encoded.size() * 3 / 4);
}

/// The Authorization header with which the repository's labels are read.
std::string authorization_in_use(ScriptedGitHub& gh) {
  static_cast<void>(gh.project()->labels());
  return gh.client.sent(labels_route).back().headers.at("Authorization");
}

void accept_only(ScriptedGitHub& gh, const std::string& token, int otherwise) {
  gh.client.on(labels_route, [=](const http::Request& request, auto&&) {
    const bool good = request.headers.at("Authorization") == "Bearer " + token;
    return http::Response{.status = good ? 200 : otherwise, .body = "[]"};
  });
}

}  // namespace

TEST_CASE("a JWT is signed with RS256 and lives under ten minutes") {
  const github::JwtSigner signer("42", test_key(GENERATE(KeyForm::pkcs1, KeyForm::pkcs8)));
  const auto token = signer.token_at(Instant(1'000'000s));
  const auto parts = split(token, ".");
  REQUIRE(parts.size() == 3);
  CHECK(token.find_first_of("+/=") == std::string::npos);
  CHECK(from_base64_url(parts[0]) == js("{'alg':'RS256','typ':'JWT'}"));
  CHECK(from_base64_url(parts[1]) == js("{'exp':1000420,'iat':999880,'iss':42}"));
  CHECK(signed_by_test_key(token.substr(0, token.rfind('.')), from_base64_url(parts[2])));
}

TEST_CASE("a client id issues a JWT as a string") {
  const auto token = github::JwtSigner("Iv1.abc", test_key(KeyForm::pkcs8)).token_at({});
  CHECK(rest::json::Document(from_base64_url(split(token, ".")[1]))["iss"].string() == "Iv1.abc");
}

TEST_CASE("unusable credentials are named before any request") {
  const auto [options, cause] = GENERATE(table<github::Options, std::string>({
      {{.app_id = "1", .private_key = test_key(KeyForm::encrypted_pkcs1)}, "encrypted"},
      {{.app_id = "1", .private_key = test_key(KeyForm::encrypted_pkcs8)}, "encrypted"},
      {{.app_id = "1", .private_key = test_key(KeyForm::public_only)}, "not an RSA private key"},
      {{.app_id = "1", .private_key = test_key(KeyForm::elliptic)}, "not an RSA private key"},
      {{.app_id = "1", .private_key = ""}, "not an RSA private key"},
      {{.token = ""}, "needs credentials"},
      {{.token = "one\r\ntwo"}, "line break"},
      {{.api_url = "forge.test", .token = "t"}, "API URL"},
  }));
  ScriptedClient client;
  ManualClock clock;
  CHECK_THROWS_AS(github::connect(options, client, clock), InputError);
  CHECK_THROWS_WITH(github::connect(options, client, clock), Contains(cause));
}

TEST_CASE("an installation's token is kept, and renewed before it expires") {
  ScriptedGitHub gh(SignIn::app);
  gh.client.reply(labels_route, "[]");
  CHECK(authorization_in_use(gh) == "Bearer token-1");
  gh.clock.advance(49min);
  CHECK(authorization_in_use(gh) == "Bearer token-1");
  gh.clock.advance(2min);

  SECTION("when GitHub is well") { CHECK(authorization_in_use(gh) == "Bearer token-2"); }
  SECTION("a failed renewal leaves the old token in use for as long as it lasts") {
    gh.client.reply(token_route, {{.status = 502}});
    CHECK(authorization_in_use(gh) == "Bearer token-1");
    gh.clock.advance(10min);
    const auto before = gh.client.count(token_route);
    CHECK_THROWS_AS(authorization_in_use(gh), TransientError);
    CHECK(gh.client.count(token_route) - before == 4);
  }
  CHECK(gh.client.count(lookup_route) == 0);
}

TEST_CASE("threads whose token is refused share one renewal") {
  ScriptedGitHub gh(SignIn::app);
  constexpr int threads = 6;
  std::latch all_sent(threads);
  static_cast<void>(gh.project()->git_access("", false));
  gh.clock.advance(1min);
  gh.client.on(labels_route, [&](const http::Request& request, auto&&) {
    if (request.headers.at("Authorization") != "Bearer token-1") return http::Response{.body = "[]"};
    all_sent.arrive_and_wait();
    return http::Response{.status = 401};
  });
  side_by_side(std::vector<std::function<void()>>(threads, [&] { static_cast<void>(gh.project()->labels()); }));
  CHECK(gh.client.count(token_route) == 2);
  CHECK(gh.client.count(labels_route) == 2 * threads);
}

TEST_CASE("credentials that stay refused are a passing error that names them") {
  const auto [sign_in, route, tries, name] = GENERATE(table<SignIn, std::string, std::size_t, std::string>({
      {SignIn::account, labels_route, 1, "the bot account's token"},
      {SignIn::app, labels_route, 6, "installation 5"},
      {SignIn::app, token_route, 1, "id (42) and private key"},
  }));
  ScriptedGitHub gh(sign_in);
  gh.client.reply(route, {{.status = 401, .body = js("{'message': 'Bad credentials'}")}});
  const auto error = transient_error_of([&] { static_cast<void>(gh.project()->labels()); });
  CHECK_THAT(error.what(), Contains(name) && Contains("Bad credentials") && !Contains("secret") && !Contains("token-"));
  CHECK(gh.client.count(route) == tries);
}

TEST_CASE("an installation that is unknown or stale is looked up once") {
  ScriptedGitHub gh(SignIn::app);
  gh.issue_tokens(6, "new");
  gh.client.reply(lookup_route, "{'id': 6}");
  accept_only(gh, "new-1", GENERATE(403, 404));
  SECTION("unknown") { gh.repository.installation = 0; }
  SECTION("installed anew") { gh.client.reply(token_route, {{.status = 404}}); }
  SECTION("transferred") { gh.repository.installation = 5; }

  CHECK(authorization_in_use(gh) == "Bearer new-1");
  CHECK(authorization_in_use(gh) == "Bearer new-1");
  CHECK(gh.client.count(lookup_route) == 1);
  gh.client.reply("GET " + repo_root, "{'id': 7, 'full_name': 'other/widgets'}");
  CHECK(gh.project()->repository().installation == 6);
}

TEST_CASE("ordinary 404s rarely cost a look at the installation") {
  ScriptedGitHub gh(SignIn::app);
  gh.client.reply("GET " + repo_root + "/branches/gone", {{.status = 404}});
  for (int i = 0; i < 3; ++i) CHECK_FALSE(gh.project()->branch("gone"));
  CHECK(gh.client.count(lookup_route) == 1);
}

TEST_CASE("a removed App is a refusal, and a suspended one is not") {
  ScriptedGitHub gh(SignIn::app);
  gh.client.reply(lookup_route, {{.status = 404}});
  gh.client.reply(token_route, {{.status = 404}});
  CHECK_THAT(refusal_of([&] { static_cast<void>(gh.project()->role_of("ana")); }).what(),
             Contains("not installed on acme/widgets"));
  gh.client.reply(token_route, {{.status = 403, .body = js("{'message': 'It is suspended'}")}});
  CHECK_THAT(transient_error_of([&] { authorization_in_use(gh); }).what(), Contains("suspended"));
}

TEST_CASE("git gets the token as a password, and a new one on request") {
  ScriptedGitHub gh(SignIn::app);
  const auto access = gh.project()->git_access("bo/widgets", false);
  CHECK(access.url == "https://forge.test/bo/widgets.git");
  CHECK(access.authorization == "Basic eC1hY2Nlc3MtdG9rZW46dG9rZW4tMQ==");
  CHECK(gh.project()->git_access("acme/widgets", false).authorization == access.authorization);
  CHECK(access.may_be_unknown);
  CHECK(gh.project()->git_access("acme/widgets", true).authorization == access.authorization);
  gh.clock.advance(1min);
  CHECK_FALSE(gh.project()->git_access("acme/widgets", false).may_be_unknown);
  CHECK(gh.project()->git_access("acme/widgets", true).authorization == "Basic eC1hY2Nlc3MtdG9rZW46dG9rZW4tMg==");
}

TEST_CASE("an App's identity is its bot user") {
  const auto [installations, authorization] = GENERATE(table<std::string, std::string>({
      {"[{'id': 4, 'suspended_at': '2026-01-01T00:00:00Z'}, {'id': 5}]", "Bearer token-1"},
      {"[]", ""},
  }));
  ScriptedGitHub gh(SignIn::app);
  gh.client.reply("GET /app", "{'slug': 'lander', 'owner': {'login': 'acme'}}");
  gh.client.reply("GET /app/installations", installations);
  gh.client.reply("GET /users/lander%5Bbot%5D", "{'login': 'lander[bot]', 'id': 99, 'name': null}");
  const auto identity = gh.forge->identity();
  CHECK(identity.account.login == "lander[bot]");
  CHECK(identity.account.email == "99+lander[bot]@users.noreply.forge.test");
  CHECK(identity.owner == "acme");
  CHECK(gh.forge->identity().handle == "lander");
  CHECK(gh.client.count("GET /app") == 1);
  CHECK(http::header(gh.client.sent("GET /users/lander%5Bbot%5D").at(0).headers, "Authorization") == authorization);
}

TEST_CASE("an account's identity is its user") {
  ScriptedGitHub gh;
  gh.client.reply("GET /user", "{'login': 'robot', 'id': 3, 'name': 'The Robot'}");
  const auto identity = gh.forge->identity();
  CHECK(identity.handle == "robot");
  CHECK(identity.account.name == "The Robot");
  CHECK(identity.owner.empty());
  CHECK(gh.forge->site().url == "https://forge.test");
}

}  // namespace mergebot::testing
