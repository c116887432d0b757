#include <fmt/core.h>

#include "sandbox/oddities.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"
#include "web/browser.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* other_rules =
    "- {name: Other, patterns: ['*'], approved_by: [carol], mandatory_checks_name: []}\n";

Strings repository_pages() {
  return {"", "/pulls/1", "/trunk", "/insights", "/rules", "/settings", "/rules/versions/1", "/audit", "/commands"};
}

bool is_signed_in(Browser& browser) { return contains(browser.read("/"), "Sign out"); }

std::string header_of(const http::Response& response, std::string_view name) {
  return std::string(http::header(response.headers, name));
}

TEST_CASE("Every page forbids inline code, framing and caching") {
  Scenario s;
  s.merged_pull();
  Browser browser(s);
  Strings paths{"/", "/login", "/commands", "/no-such-page"};
  for (const auto& page : repository_pages()) paths.push_back(widgets_page(page));
  for (const auto& path : paths) {
    CAPTURE(path);
    const auto response = browser.get(path);
    CHECK(response.status == (path == "/no-such-page" ? 404 : 200));
    CHECK_THAT(header_of(response, "Content-Security-Policy"),
               mentions("default-src 'none'", "script-src 'self';", "frame-ancestors 'none'") && !mentions("unsafe"));
    CHECK(header_of(response, "X-Content-Type-Options") == "nosniff");
    CHECK(header_of(response, "Referrer-Policy") == "same-origin");
    CHECK(header_of(response, "Cache-Control") == "no-store");
    CHECK_THAT(response.body, !mentions(" style=") && !mentions("<style") && !mentions("<script>"));
  }
  CHECK_THAT(header_of(browser.get("/assets/pages.js"), "Content-Type"), mentions("javascript"));
  CHECK(browser.get("/assets/..%2Ftemplates%2Flayout.html").status == 404);
}

TEST_CASE("The admin token starts a session, which ends on signing out or after a week") {
  Scenario s;
  Browser browser(s);
  CHECK(browser.sign_in_with_token("wrong").status == 403);
  CHECK_FALSE(is_signed_in(browser));
  Browser planted(s);
  planted.cookies = browser.cookies;

  const auto response = browser.sign_in_with_token();
  CHECK_THAT(header_of(response, "Set-Cookie"), mentions("HttpOnly", "SameSite=Lax") && !mentions("Secure"));
  CHECK_FALSE(is_signed_in(planted));
  s.restart_bot();
  REQUIRE(is_signed_in(browser));

  Browser copy(s);
  copy.cookies = browser.cookies;
  CHECK(browser.post("/logout", {}).status == 303);
  CHECK_FALSE(is_signed_in(copy));

  browser.sign_in_with_token();
  s.clock.advance(7 * 24h - 1s);
  CHECK(is_signed_in(browser));
  s.clock.advance(1s);
  CHECK_FALSE(is_signed_in(browser));
}

TEST_CASE("Signing in goes on only to our own pages") {
  Scenario s;
  Browser browser(s);
  const auto goes_to = [&](const std::string& next) {
    return header_of(browser.sign_in_with_token(Setup().admin_token, next), "Location");
  };
  CHECK(goes_to("/commands?a=b") == "/commands?a=b");
  for (const char* next : {"https://other.invalid/", "//other.invalid", "/\\other.invalid", "/\t/other.invalid", ""}) {
    CHECK(goes_to(next) == "/");
  }
}

TEST_CASE("A public URL makes cookies secure, starts links, and is linked from comments") {
  Scenario s({.public_url = "https://bot.invalid/merge"});
  Browser browser(s);
  const auto response = browser.sign_in_with_token();
  CHECK_THAT(header_of(response, "Set-Cookie"), mentions("__Host-mergebot_session=", "; Secure"));
  CHECK(header_of(response, "Location") == "/merge/");
  CHECK_THAT(browser.get("/").body, mentions("href=\"/merge/repos/acme/widgets\"", "\"/merge/assets/style.css"));
  CHECK(browser.post("/logout", {}, {{"Origin", "https://bot.invalid"}}).status == 303);

  const auto [pull, run] = s.waiting_pull();
  const auto link = mentions("(https://bot.invalid/merge/repos/acme/widgets/pulls/1)");
  CHECK_THAT(s.last_reply(pull), mentions("Merge started") && link);
  CHECK_THAT(s.ask(pull, who::author, "@mergebot status"), link);
  s.finish_ci(run, Outcome::failure);
  s.wait(10min);
  CHECK_THAT(s.last_reply(pull), mentions("Merge failed") && link);
  CHECK_THAT(s.ci_comment(pull), link);
}

TEST_CASE("Wrong tokens are slowed down on the form and the API together") {
  const bool guessable = GENERATE(true, false);
  const std::string token = guessable ? "short-token" : Setup().admin_token;
  Scenario s({.admin_token = token});
  Browser browser(s);
  const auto client = http::make_client({});
  const auto ask_api = [&](const std::string& given) {
    return client
        ->send({"GET", s.bot_url() + "/api/v1/repos/acme/widgets/rules", {{"Authorization", "Bearer " + given}}}, {})
        .status;
  };
  for (int attempt = 0; attempt < 10; ++attempt) {
    REQUIRE(ask_api("wrong") == 401);
    REQUIRE(browser.sign_in_with_token("wrong").status == 403);
  }
  for (int attempt = 0; attempt < 10; ++attempt) CHECK(ask_api("wrong") == 429);
  CHECK(browser.sign_in_with_token("wrong").status == 429);
  CHECK(ask_api(token) == (guessable ? 429 : 200));
  s.clock.advance(3s);
  CHECK(ask_api(token) == 200);
  CHECK(browser.sign_in_with_token(token).status == 303);
}

TEST_CASE("A form counts only with this browser's token, and from our origin") {
  Scenario s;
  Browser admin(s);
  Browser other(s);
  other.get("/login");
  CHECK(admin.post("/login", {{"token", Setup().admin_token}, {"csrf", ""}}).status == 403);
  admin.sign_in_with_token();
  admin.get(widgets_page("/rules"));
  http::Query form{{"version", "1"}, {"text", other_rules}, {"csrf", admin.field("csrf")}};
  admin.post(widgets_page("/rules"), form);
  form["save"] = admin.field("save");

  for (const std::string& token : {std::string(), other.field("csrf")}) {
    auto forged = form;
    forged["csrf"] = token;
    CHECK(admin.post(widgets_page("/rules"), forged).status == 403);
  }
  for (const char* origin : {"https://other.invalid", "null", "http://127.0.0.1:1"}) {
    CHECK(admin.post(widgets_page("/rules"), form, {{"Origin", origin}}).status == 403);
  }
  CHECK(s.read("/rules", "/version") == "1");
  CHECK(admin.post(widgets_page("/rules"), form, {{"Origin", s.bot_url()}}).status == 303);
  CHECK(s.read("/rules", "/version") == "2");
  CHECK(admin.get("/api/v1/repos/acme/widgets/rules").status == 401);
}

TEST_CASE("A sign-in with GitHub works once, in the browser that began it") {
  Scenario s;
  Browser browser(s);
  const std::string callback = browser.visit_github(who::reviewer, "/commands?a=b&c");
  Browser other(s);
  CHECK(other.get(callback).status == 403);
  other.visit_github(who::author);
  CHECK(other.get(callback).status == 403);
  CHECK(browser.get(replace_all(callback, "code=", "error=")).status == 403);
  CHECK_FALSE(is_signed_in(other));

  CHECK(header_of(browser.get(callback), "Location") == "/commands?a=b&c");
  CHECK_THAT(browser.read("/"), mentions("bob Sign out"));
  CHECK_THAT(browser.get(callback).body, mentions("GitHub refused the sign-in", "bad_verification_code"));
}

TEST_CASE("A private repository looks missing to all but its readers") {
  Scenario s;
  s.repo.make_private();
  s.repo.set_role("rita", Role::read);
  s.merged_pull({.title = "The secret plan"});
  Browser browser(s);
  if (GENERATE(false, true)) browser.sign_in_as(who::stranger);
  Browser reader(s);
  reader.sign_in_as("rita");

  for (const auto& page : repository_pages()) {
    CAPTURE(page);
    const auto hidden = browser.get(widgets_page(page));
    const auto missing = browser.get("/repos/acme/nothing" + page);
    CHECK(hidden.status == 404);
    CHECK(replace_all(hidden.body, "widgets", "nothing") == missing.body);
    CHECK(hidden.headers == missing.headers);
    CHECK(reader.get(widgets_page(page)).status == 200);
  }
  browser.get("/login");
  CHECK(browser.post(widgets_page("/rules"), {{"version", "1"}, {"text", other_rules}}).status == 404);
  CHECK_THAT(browser.read("/"), !mentions("widgets") && !mentions("secret"));
  CHECK_THAT(reader.read("/"), mentions("acme/widgets", "The secret plan"));
  CHECK(s.github.traffic().count("GET", "*/collaborators/rita/permission") == 1);

  s.repo.set_role("rita", Role::none);
  s.clock.advance(1min);
  CHECK(reader.get(widgets_page()).status == 404);
}

TEST_CASE("A repository stays hidden while its visibility or the viewer's role is unknown") {
  Scenario s;
  const auto client = http::make_client({});
  REQUIRE(client
              ->send({"PUT",
                      s.bot_url() + "/api/v1/repos/acme/planned/rules",
                      {{"Authorization", "Bearer " + Setup().admin_token}},
                      other_rules},
                     {})
              .status == 200);
  Browser browser(s);
  CHECK(browser.get("/repos/acme/planned/rules").status == 404);
  browser.sign_in_as(who::maintainer);
  CHECK(browser.get("/repos/acme/planned/rules").status == 404);

  s.repo.make_private();
  s.open_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/collaborators/carol/permission", .times = 100});
  CHECK(browser.get(widgets_page()).status == 404);
  s.github.traffic().heal();
  s.clock.advance(1min);
  CHECK(browser.get(widgets_page()).status == 200);

  browser.sign_in_with_token();
  CHECK_THAT(browser.read("/repos/acme/planned/rules"), mentions("name: Other"));
}

TEST_CASE("On a forge that makes everybody sign in, a public repository is hidden from strangers") {
  Scenario s;
  s.settle();
  Browser stranger(s);
  REQUIRE(stranger.get(widgets_page()).status == 200);

  oddities(s.repo).requires_sign_in = true;
  s.clock.advance(10min);

  CHECK(stranger.get(widgets_page()).status == 404);
  CHECK_THAT(stranger.read("/"), !mentions("widgets"));
  Browser member(s);
  member.sign_in_as(who::reviewer);
  CHECK(member.get(widgets_page()).status == 200);
}

TEST_CASE("A private file of the owner's is not shown on a public repository's pages") {
  Scenario s({.rules = ""});
  auto& home = s.github.create_repository(
      "acme/.github",
      {{".github/merge_rules.yaml", other_rules}, {".github/mergebot.yaml", "permissions: {force: ['@keyholder']}"}});
  s.wait(2min);
  REQUIRE_THAT(Browser(s).read(widgets_page("/rules")), mentions("name: Other"));
  REQUIRE_THAT(Browser(s).read(widgets_page("/commands")), mentions("keyholder"));

  home.make_private();
  s.wait(2min);

  const auto refused = Browser(s).get(widgets_page("/rules"));
  CHECK(refused.status == 403);
  CHECK_THAT(refused.body, !mentions("name: Other"));
  CHECK_THAT(Browser(s).read(widgets_page("/commands")), !mentions("keyholder"));
  Browser member(s);
  member.sign_in_as(who::reviewer);
  CHECK_THAT(member.read(widgets_page("/rules")), mentions("name: Other"));
}

TEST_CASE("An overview of hundreds of private repositories fills up, and keeps nobody from a page") {
  Scenario s;
  s.repo.make_private();
  s.settle();
  s.store().write([&](store::Db& db) {
    for (int id = 1; id <= 400; ++id)
      store::note_repo(db, {900'000 + id, fmt::format("acme/a-{}", id), 0, "main", true}, s.clock.now());
  });
  Browser reader(s);
  reader.sign_in_as(who::reviewer);

  CHECK_THAT(reader.read("/"), mentions("this list may grow"));
  CHECK(reader.get(widgets_page()).status == 200);
  s.clock.advance(2min);
  CHECK_THAT(reader.read("/"), mentions("acme/widgets") && !mentions("this list may grow"));
}

TEST_CASE("A late webhook does not make a private repository public again") {
  Scenario s;
  s.repo.open_pull({});
  const auto late = s.github.webhooks().take();
  s.repo.make_private();
  s.settle();
  s.github.webhooks().send(late.at(0));
  CHECK(Browser(s).get(widgets_page()).status == 404);
}

TEST_CASE("A repository that the bot can no longer read is hidden") {
  Scenario s;
  REQUIRE(Browser(s).get(widgets_page()).status == 200);
  s.github.traffic().inject({.method = "GET", .path = "*/issues/comments", .status = 404, .times = 100});
  s.wait(2min);
  CHECK(Browser(s).get(widgets_page()).status == 404);
}

TEST_CASE("A cookie cannot be slipped in inside the value of another") {
  Scenario s;
  s.repo.make_private();
  s.settle();
  Browser admin(s);
  admin.sign_in_with_token();
  REQUIRE(admin.get(widgets_page()).status == 200);
  Browser other(s);
  for (const auto& [name, value] : admin.cookies) other.cookies["x"] += fmt::format(",{}={}", name, value);
  CHECK(other.get(widgets_page()).status == 404);
}

TEST_CASE("Only an admin of the repository edits, and is named") {
  Scenario s;
  s.repo.set_role("ada", Role::admin);
  const http::Query form{{"version", "1"}, {"text", other_rules}};
  Browser browser(s);
  browser.get("/login");
  CHECK(browser.post(widgets_page("/rules"), form).status == 403);
  browser.sign_in_as(who::maintainer);
  CHECK_THAT(browser.read(widgets_page("/rules")),
             mentions("Only this repository's admins") && !mentions("Review changes"));
  CHECK(browser.post(widgets_page("/rules"), form).status == 403);

  browser.sign_in_as("ada");
  browser.get(widgets_page("/rules"));
  REQUIRE(browser.post(widgets_page("/rules"), form).status == 200);
  browser.post(widgets_page("/rules"), {{"version", "1"}, {"text", other_rules}, {"save", browser.field("save")}});
  CHECK(s.read("/rules", "/author") == "ada");
  CHECK(s.audit().at(0).actor == "ada");
}

TEST_CASE("Anonymous visitors cost few requests, and none for what the bot does not know") {
  Scenario s;
  s.merged_pull();
  const int pull = s.open_pull();
  Browser browser(s);
  const auto requests = [&] { return s.github.traffic().exchanges().size(); };
  const auto before = requests();
  for (const auto& page : repository_pages()) browser.read(widgets_page(page));
  for (const char* number : {"3", "0", "-1", "x", "99999999999999999999"}) {
    CHECK(browser.get(widgets_page("/pulls/") + number).status == 404);
  }
  CHECK(requests() == before + 1);  // whether strangers may read the forge

  const auto reads = [&] { return s.github.traffic().count("GET", "*/pulls/2"); };
  const int earlier_reads = reads();
  for (int round = 0; round < 5; ++round) {
    s.repo.add_label(pull, "label " + std::to_string(round));
    s.settle();
    CHECK_THAT(browser.read_pull(pull), mentions("Blocked"));
    browser.read(page_of_pull(pull));
  }
  CHECK(reads() == earlier_reads + 5);
  s.approve(pull);
  CHECK_THAT(browser.read(page_of_pull(pull)), mentions("No verdict just now"));
  s.stop_bot();
  CHECK(reads() == earlier_reads + 5);
  s.restart_bot();
}

}  // namespace
}  // namespace mergebot::scenario
