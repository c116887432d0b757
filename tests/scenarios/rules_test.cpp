#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* rules_file = ".github/merge_rules.yaml";

std::string rule_for(const std::string& name, const std::string& pattern, const std::string& approver) {
  return "- {name: " + name + ", patterns: ['" + pattern + "'], approved_by: ['" + approver +
         "'], mandatory_checks_name: [pull]}\n";
}

}  // namespace

TEST_CASE("without rules, any writer's approval serves and nobody else's") {
  Scenario s({.settings = "", .rules = ""});
  const int pr = s.open_pull();
  s.run_ci(pr);
  s.approve(pr, who::triager);
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "write"));

  s.approve(pr, who::reviewer);
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.repo.pull(pr).merged);
}

TEST_CASE("one rule must cover every path, and both names of a renamed file") {
  Scenario s({.rules = rule_for("Docs", "docs", who::reviewer) + rule_for("Core", "*", who::maintainer),
              .files = {{"src/engine.txt", "engine\n"}}});
  s.merged_pull({.files = {{"docs/guide.md", "guide\n"}}});
  const int pr = s.green_pull({.files = {{"src/engine.txt", File::removed()}, {"docs/engine.txt", "engine\n"}}});

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "Core", who::maintainer));
  s.approve(pr, who::maintainer);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a file past the first 3,000 is judged too") {
  Scenario s({.rules = rule_for("Docs", "docs", who::reviewer)});
  Files files{{"src/hidden.txt", "code\n"}};
  for (int page = 0; page < 3100; ++page) files["docs/" + std::to_string(page) + ".md"] = "text\n";
  const int pr = s.green_pull({.files = files});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "src/hidden.txt"));

  s.push_to(pr, {{"src/hidden.txt", File::removed()}});
  s.approve(pr);
  s.run_ci(pr);
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.repo.file("main", "docs/3099.md") == "text\n");
}

TEST_CASE("a team approves through its members, and not while it cannot be read") {
  Scenario s({.rules = rule_for("Core", "*", "acme/core")});
  const int pr = s.green_pull();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "acme/core"));

  s.github.set_team("acme/core", {"BOB"});
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.landed(pr));
}

TEST_CASE("a rule without approvers serves only a commenter with write access") {
  Scenario s({.rules = "- {name: Open, patterns: ['*'], approved_by: [], mandatory_checks_name: [pull]}"});
  const int pr = s.open_pull({.author = who::outsider});
  s.run_ci(pr);

  CHECK_THAT(s.ask(pr, who::outsider, "@mergebot merge"), mentions("Merge failed"));
  s.say(pr, who::reviewer, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a reviewer's latest verdict counts, and a stranger's objection does not") {
  Scenario s;
  const int pr = s.green_pull();
  s.repo.review(pr, who::stranger, ReviewState::changes_requested, "No");
  s.repo.review(pr, who::maintainer, ReviewState::changes_requested, "Not yet");
  s.repo.review(pr, who::maintainer, ReviewState::commented, "Getting there");
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", who::maintainer));

  s.approve(pr, who::maintainer);
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.landed(pr));
}

TEST_CASE("a dismissed approval ends a waiting merge, even unheard") {
  const bool heard = GENERATE(true, false);
  CAPTURE(heard);
  Scenario s;
  const int pr = s.open_pull();
  const auto approval = s.approve(pr);
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  s.say(pr, who::author, "@mergebot merge");

  s.repo.dismiss(pr, approval, who::maintainer);
  if (!heard) s.github.webhooks().drop();
  s.settle();
  if (heard) CHECK(s.state(pr) == "failed");
  s.finish_ci(run);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "approv"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("an approval outlives a new head as keep_approvals says") {
  const auto [keep, by, change, lands] = GENERATE(table<std::string, std::string, std::string, bool>({
      {"same_change", who::author, "rebase", true},
      {"same_change", who::outsider, "merge the base", true},
      {"same_change", who::author, "edit", false},
      {"writers", who::author, "edit", true},
      {"writers", who::outsider, "edit", false},
      {"all", who::outsider, "edit", true},
  }));
  CAPTURE(keep, by, change);
  Scenario s({.settings = "merge: {method: push, keep_approvals: " + keep + "}"});
  const int pr = s.approved_pull({.author = by});
  s.repo.commit("main", {{"other.txt", "other\n"}});

  if (change == "rebase") s.repo.rebase(pr);
  if (change == "merge the base") s.repo.merge_base_into(pr);
  if (change == "edit") s.repo.push_to(pr, {{"unreviewed.txt", "new\n"}});
  s.run_ci(pr);
  s.say(pr, by, "@mergebot merge");

  CHECK(s.landed(pr) == lands);
}

TEST_CASE("retargeting does not carry an approval over to commits that nobody reviewed") {
  const bool heard = GENERATE(true, false);
  CAPTURE(heard);
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  s.repo.commit("experiment", {{"unreviewed.txt", "new\n"}});
  const int pr = s.green_pull({.author = who::outsider, .base = "experiment"});

  s.repo.retarget(pr, "main", who::outsider);
  if (!heard) s.github.webhooks().drop();
  s.settle();

  CHECK_THAT(s.ask(pr, who::outsider, "@mergebot merge"), mentions("Merge failed", "approv"));
  s.approve(pr);
  s.run_ci(pr);
  s.say(pr, who::outsider, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("retargeting keeps an approval of the same change") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.green_pull({.base = "release"});

  s.repo.retarget(pr, "main");
  s.settle();
  s.run_ci(pr);
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.landed(pr));
}

TEST_CASE("the rules file is followed on the default branch until an admin stores rules") {
  Scenario s({.rules = "", .files = {{rules_file, rule_for("Core", "*", who::maintainer)}}});
  const int pr = s.green_pull({.files = {{rules_file, rule_for("Mine", "*", who::reviewer)}}});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "Core"));

  s.approve(pr, who::maintainer);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
  s.merged_pull();

  s.set_rules(rule_for("Stored", "*", who::maintainer));
  s.repo.commit("main", {{rules_file, rule_for("Later", "*", who::reviewer)}});
  CHECK_THAT(s.ask(s.green_pull(), who::author, "@mergebot merge"), mentions("Merge failed", "Stored"));
}

TEST_CASE("a stricter rules file counts even if its push went unheard") {
  Scenario s({.rules = "", .files = {{rules_file, rule_for("Loose", "*", who::reviewer)}}});
  const auto [pr, run] = s.waiting_pull();

  s.repo.commit("main", {{rules_file, rule_for("Strict", "*", who::maintainer)}});
  s.github.webhooks().drop();
  s.finish_ci(run);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "Strict"));
}

TEST_CASE("a PR that would break the rules file is refused") {
  Scenario s({.rules = "", .files = {{rules_file, rule_for("Core", "*", who::reviewer)}}});
  const int pr = s.green_pull({.files = {{rules_file, "- name: Core\n  paterns: ['*']\n"}}});

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "rules file", "line 2", "paterns"));
}

TEST_CASE("a broken rules file on the default branch lands nothing") {
  Scenario s({.rules = "", .files = {{rules_file, "- name: [\n"}}});
  const int pr = s.green_pull();

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "rules file", "line 1"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("an edit of the rules reaches a waiting merge at once") {
  Scenario s({.rules = "- {name: All, patterns: ['*'], approved_by: [bob], mandatory_checks_name: [retired]}"});
  const int pr = s.green_pull();
  REQUIRE_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started", "retired"));

  SECTION("looser") {
    s.set_rules(rule_for("Loose", "*", who::reviewer));
    CHECK(s.landed(pr));
  }
  SECTION("stricter") {
    s.set_rules(rule_for("Strict", "*", who::maintainer));
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "Strict"));
  }
}

}  // namespace mergebot::scenario
