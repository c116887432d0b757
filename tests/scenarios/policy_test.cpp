#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* settings_file = ".github/mergebot.yaml";
constexpr const char* an_admin = "ada";
constexpr const char* holding = "{merge: {method: push}, labels: {blocking: [hold]}}";
constexpr const char* two_approvals =
    "- {name: Company, patterns: ['*'], approved_by: ['role:write'], min_approvals: 2}";

std::string request_merge(Scenario& s, int pull) { return s.ask(pull, who::author, "@mergebot merge"); }

}  // namespace

TEST_CASE("a repository follows its owner's files, even if no webhook tells of them") {
  Scenario s({.settings = "", .rules = ""});
  auto& home = s.github.create_repository("acme/.github",
                                          {{settings_file, holding}, {".github/merge_rules.yaml", two_approvals}});
  s.github.webhooks().drop();
  const int pr = s.green_pull();
  s.repo.add_label(pr, "hold");
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "hold", "Company"));
  CHECK_THAT(s.read("/settings", "/origins/labels.blocking"), mentions(settings_file, "acme/.github"));
  CHECK(s.read("/owners/acme/rules", "/source") == "repository");

  home.commit("main", {{settings_file, "merge: {method: push}"}});
  s.github.webhooks().drop();
  s.approve(pr, who::maintainer);
  request_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("an owner's stricter policy stops a merge that is waiting") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const std::string stricter = "merge: {title_pattern: '^fix: '}";
  SECTION("stored") { REQUIRE(s.api("PUT", "/owners/acme/settings", stricter).status == 200); }
  SECTION("in a repository that appears unheard") {
    s.github.create_repository("acme/.github", {{settings_file, stricter}});
    s.github.webhooks().drop();
  }
  s.finish_ci(run);
  s.wait(2s);
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "title"));
}

TEST_CASE("an owner's repository that vanishes takes no restriction away") {
  Scenario s;
  auto& home = s.github.create_repository("acme/.github", {{settings_file, "permissions: {revert: [admin]}"}});
  s.github.webhooks().drop();
  const int landed = s.merged_pull();
  home.rename("acme/elsewhere");
  s.github.webhooks().drop();
  s.wait(2min);

  const int pr = s.green_pull();
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "acme/.github", "unset acme"));
  CHECK_THAT(s.ask(landed, who::reviewer, "@mergebot revert -m 'it broke' -c weird"), mentions("permission", "admin"));
  REQUIRE(s.api("DELETE", "/owners/acme/settings").status == 200);
  request_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("nothing lands while the forge withholds the owner's repository") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/acme/.github", .status = 403, .message = "Access blocked"});
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "acme/.github", "Access blocked"));
  s.wait(2min);
  CHECK(s.read("/rules", "/notes") == "[]");
  request_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("a change to the settings file needs an admin's approval of that very change") {
  Scenario s({.settings = "", .files = {{settings_file, "merge: {method: push, keep_approvals: all}"}}});
  s.repo.set_role(an_admin, Role::admin);
  const int pr = s.approved_pull();
  s.approve(pr, an_admin);
  s.push_to(pr, {{settings_file, holding}});
  s.run_ci(pr);
  CHECK_THAT(s.ask(pr, who::maintainer, "@mergebot merge -f 'in a hurry'"),
             mentions("Merge failed", settings_file, "admin"));

  s.approve(pr, an_admin);
  request_merge(s, pr);
  REQUIRE(s.landed(pr));
  CHECK(s.read("/settings", "/settings/labels/blocking/0") == "hold");
}

TEST_CASE("a rules file takes the place of the owner's rules only with an admin's approval") {
  Scenario s({.rules = ""});
  s.repo.set_role(an_admin, Role::admin);
  REQUIRE(
      s.api("PUT", "/owners/acme/rules", "- {name: Company, patterns: ['*'], approved_by: ['role:write']}").status ==
      200);
  const int pr =
      s.green_pull({.files = {{".github/merge_rules.yml", "- {name: Mine, patterns: ['*'], approved_by: []}"}}});
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "merge_rules.yml", "admin"));

  s.approve(pr, an_admin);
  request_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("a PR cannot break the settings file or change what the owner has locked") {
  const auto [path, text, cause] = GENERATE(table<std::string, std::string, std::string>({
      {settings_file, "\nmoed: paused", "line 2"},
      {settings_file, "permissions: {force: [anyone]}", "has locked it"},
      {".github/merge_rules.yaml", two_approvals, "has locked the"},
  }));
  Scenario s({.rules = ""});
  REQUIRE(s.api("PUT", "/owners/acme/settings", "locked: [permissions, rules]").status == 200);
  CHECK_THAT(request_merge(s, s.green_pull({.files = {{path, text}}})), mentions("Merge failed", "invalid", cause));
}

TEST_CASE("a rules file cannot take another's place without an admin") {
  Scenario s({.rules = "",
              .files = {{".github/merge_rules.json",
                         R"([{"name": "A", "patterns": ["*", "-**.json"], "approved_by": ["bob"]}])"}}});
  const int pr = s.green_pull({.files = {{".github/merge_rules.yaml", two_approvals}}});
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "merge_rules.yaml", "admin"));
}

TEST_CASE("while the settings file is broken, only the PR that mends it lands") {
  Scenario s({.settings = "", .files = {{settings_file, holding}}});
  s.repo.set_role(an_admin, Role::admin);
  const int pr = s.green_pull();
  s.repo.commit("main", {{settings_file, "labels: [\n"}});
  s.repo.add_label(pr, "hold");
  CHECK_THAT(request_merge(s, pr), mentions("Merge failed", "settings cannot be read", "line 1", "blocking label"));

  const int mending = s.green_pull({.files = {{settings_file, "merge: {method: push}"}}});
  s.approve(mending, an_admin);
  request_merge(s, mending);
  CHECK(s.landed(mending));
  request_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("what is at a policy file's path and is no file lands nothing") {
  Scenario s({.settings = "", .files = {{std::string(settings_file) + "/inner.yaml", holding}}});
  CHECK_THAT(request_merge(s, s.green_pull()), mentions("Merge failed", "a link or a folder"));
}

TEST_CASE("rights and the mode come from the file as it is when a command runs") {
  Scenario s({.settings = ""});
  const int pr = s.green_pull();
  const bool observes = GENERATE(false, true);
  s.repo.commit("main", {{settings_file, observes ? "mode: observe" : "permissions: {merge: [admin]}"}});
  s.github.webhooks().drop();
  const auto answer = request_merge(s, pr);
  CHECK((observes ? answer.empty() : contains(answer, "permission")));
  CHECK_FALSE(s.landed(pr));
}

}  // namespace mergebot::scenario
