#include <algorithm>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

Setup trunk_setup(const std::string& trunk, const std::string& more = "") {
  return {.settings = "merge: {method: push}\ntrunk: {required: [pull], " + trunk + "}\n" + more};
}

Job red_trunk_job(const std::string& test = "test_gears", const std::string& job = "test") {
  return {job, Outcome::failure, "FAILED tests/test_app.py::" + test + " - AssertionError: 1 != 2\n"};
}

Sha commit_on_trunk(Scenario& s) { return s.repo.commit("main", {{"parent.txt", s.repo.tip("main")}}); }

struct BrokenTrunk {
  int pull = 0;
  Sha commit;
  std::int64_t run = 0;
};

/// The bot has yet to hear of the failure.
BrokenTrunk break_green_trunk(Scenario& s, const NewPull& pull = {.files = {{"bug.txt", "x\n"}}}) {
  s.run_ci(s.repo.tip("main"));
  const int number = s.merged_pull(pull);
  const Sha commit = s.repo.tip("main");
  return {number, commit, s.repo.start_run({.head = commit, .jobs = {red_trunk_job()}})};
}

/// Each start adds a catch-up, so this cannot go on until nothing is left.
void restart_while_trunk_work_goes_on(Scenario& s) {
  for (int task = 0; task < 8 && s.step(); ++task) s.restart_bot();
}

std::size_t audited_as(const Scenario& s, const std::string& action) {
  return static_cast<std::size_t>(std::ranges::count(s.audit(), action, &AuditLine::action));
}

}  // namespace

TEST_CASE("the stable branch follows the newest green commit and never goes back") {
  Scenario s(trunk_setup("stable_branch: stable"));
  const Sha older = commit_on_trunk(s);
  const Sha good = commit_on_trunk(s);
  const Sha bad = commit_on_trunk(s);
  const Sha newest = commit_on_trunk(s);
  s.run_ci(bad, {red_trunk_job()});
  CHECK(s.repo.tip("stable").empty());
  const auto run = s.run_ci(good);
  s.run_ci(older);
  s.repo.start_run({.head = newest, .jobs = {{"test"}}, .event = "pull_request", .branch = "main"});
  s.settle();
  CHECK(s.repo.tip("stable") == good);
  CHECK(s.read("/trunk", "/jobs/0/results") == R"([null,"failure","success","success",null])");

  s.run_ci(good, {red_trunk_job()});
  CHECK(s.repo.run(run).head == s.repo.tip("stable"));

  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});
  s.run_ci(newest);
  s.wait(1min);
  CHECK(s.repo.tip("stable") == newest);
  CHECK(s.read("/trunk", "/stable_branch/sha") == newest);
}

TEST_CASE("the stable branch does not move on results that are out of date") {
  Scenario s(trunk_setup("stable_branch: stable"));
  const Sha commit = commit_on_trunk(s);
  s.repo.start_run({.head = commit, .jobs = {{"test"}}});
  s.github.webhooks().deliver();
  s.repo.start_run({.head = commit, .jobs = {red_trunk_job()}});
  s.github.webhooks().drop();
  s.settle();
  CHECK(s.repo.tip("stable").empty());
  CHECK(s.read("/trunk", "/red") == "true");
}

TEST_CASE("a stable branch that cannot move is reported once") {
  const bool diverged = GENERATE(true, false);
  Scenario s(trunk_setup("stable_branch: stable"));
  s.repo.set_branch("stable", s.repo.tip("main"));
  if (diverged) s.repo.commit("stable", {{"hotfix.txt", "x\n"}});
  if (!diverged) s.repo.protect("stable", {.refuses_pushes = true});
  const Sha before = s.repo.tip("stable");
  s.run_ci(commit_on_trunk(s));
  s.run_ci(commit_on_trunk(s));
  CHECK(s.repo.tip("stable") == before);
  CHECK(audited_as(s, "stable_branch_refused") == 1);
  CHECK_THAT(s.read("/trunk", "/stable_branch/refusal"), mentions(diverged ? "lacks" : "protected"));
}

TEST_CASE("trunk's history survives lost webhooks, a force push and new settings") {
  Scenario s;
  const Sha root = s.repo.tip("main");
  s.run_ci(commit_on_trunk(s), {red_trunk_job()});
  CHECK(s.read("/trunk", "/red") == "true");

  s.repo.set_branch("main", root);
  const Sha replacement = s.repo.commit("main", {{"other.txt", "x\n"}}, "Start over (#99)");
  s.repo.start_run({.head = replacement, .jobs = {{"test"}}});
  s.github.webhooks().drop();
  s.wait(4min);
  CHECK(s.read("/trunk", "/commits/0/sha") == replacement);
  CHECK(s.read("/trunk", "/commits/0/pull").empty());
  CHECK(s.read("/trunk", "/jobs/0/results") == R"(["success",null])");
  CHECK(s.read("/trunk", "/red") == "false");

  s.set_settings("trunk: {required: [pull], stable_branch: stable}");
  s.settle();
  CHECK(s.repo.tip("stable") == replacement);
  CHECK(s.api("GET", "/trunk?limit=0").status == 400);
}

TEST_CASE("a green trunk costs no requests") {
  Scenario s;
  s.run_ci(s.repo.tip("main"));
  s.run_ci(commit_on_trunk(s));
  s.wait(5min);
  const auto for_the_audit_log = s.github.traffic().count("GET", "*/commits/*/pulls*");  // of the direct push
  CHECK(for_the_audit_log <= 1);
  CHECK(s.github.traffic().count("GET", "*/commits/*") == for_the_audit_log);
  CHECK(s.github.traffic().writes().size() <= 1);  // the App's token
}

TEST_CASE("one issue names the culprit until trunk is green") {
  Scenario s(trunk_setup("report_issue: true"));
  const auto broken = break_green_trunk(s);
  s.github.traffic().inject({.method = "POST", .path = "*/issues", .after_effect = GENERATE(true, false)});
  restart_while_trunk_work_goes_on(s);
  s.wait(10s);
  REQUIRE(s.repo.issues().size() == 1);
  const int issue = s.repo.issues().front().number;
  CHECK_THAT(s.repo.issue(issue).body, mentions("#1", broken.commit, "test_gears"));

  const auto writes = s.github.traffic().writes();
  s.run_ci(commit_on_trunk(s), {red_trunk_job()});
  s.repo.rerun_failed_jobs(broken.run);
  s.settle();
  CHECK(s.github.traffic().writes() == writes);
  CHECK(s.replies(broken.pull, "@mergebot revert -m").size() == 1);
  CHECK(s.repo.file("main", "bug.txt"));

  const Sha fix = commit_on_trunk(s);
  s.run_ci(fix);
  CHECK_FALSE(s.repo.issue(issue).open);
  CHECK_THAT(s.repo.issue(issue).body, mentions("Fixed by " + fix));
  CHECK(s.read("/trunk", "/breakages/0/fixed_by/sha") == fix);
  CHECK(s.repo.issues().size() == 1);
}

TEST_CASE("a tracking issue that somebody closed reopens only for another job") {
  Scenario s(trunk_setup("report_issue: true"));
  break_green_trunk(s);
  s.settle();
  const int issue = s.repo.issues().at(0).number;
  s.repo.close(issue, who::maintainer);
  s.run_ci(commit_on_trunk(s), {red_trunk_job()});
  CHECK_FALSE(s.repo.issue(issue).open);
  s.run_ci(commit_on_trunk(s), {red_trunk_job(), red_trunk_job("test_cogs", "docs")});
  CHECK(s.repo.issue(issue).open);
  CHECK(s.repo.issues().size() == 1);
}

TEST_CASE("untested commits make a range, and nobody is blamed until it narrows") {
  Scenario s(trunk_setup("report_issue: true"));
  s.run_ci(s.repo.tip("main"));
  const int first = s.open_pull();
  const Sha untested = s.repo.merge(first, who::maintainer);
  const int second = s.merged_pull();
  s.run_ci(s.repo.tip("main"), {red_trunk_job()});
  CHECK_THAT(s.repo.issues().at(0).body, mentions("one of the 2 commits", "(#1)", "(#2)"));

  s.run_ci(untested, {red_trunk_job()});
  CHECK_THAT(s.repo.issues().at(0).body, mentions(untested + " (#1)"));
  CHECK(s.replies(first, "revert -m").size() == 1);
  CHECK(s.replies(second, "revert -m").empty());
}

TEST_CASE("the bot reverts once, after its own re-run has failed in the same way") {
  Scenario s(trunk_setup("auto_revert: true"));
  const auto broken = break_green_trunk(s);
  s.github.traffic().inject({.method = "POST", .path = "*/rerun-failed-jobs", .after_effect = GENERATE(true, false)});
  s.wait(10s);
  REQUIRE(s.repo.run(broken.run).attempt == 2);
  CHECK(s.repo.file("main", "bug.txt"));

  s.repo.report_job(broken.run, red_trunk_job());
  restart_while_trunk_work_goes_on(s);
  s.wait(2min);
  CHECK_FALSE(s.repo.file("main", "bug.txt"));
  CHECK(s.repo.log(broken.commit + "..main").size() == 1);
  CHECK(s.labels(broken.pull) == Strings{"Reverted"});
  CHECK(s.repo.run(broken.run).attempt == 2);
}

TEST_CASE("the bot does not revert what its re-run leaves in doubt") {
  const std::string doubt = GENERATE("passes", "fails otherwise", "fixed unheard");
  CAPTURE(doubt);
  Scenario s(trunk_setup("auto_revert: true"));
  const auto broken = break_green_trunk(s);
  const Sha next = commit_on_trunk(s);
  s.settle();
  if (doubt == "fixed unheard") {
    s.repo.start_run({.head = next, .jobs = {{"test"}}});
    s.github.webhooks().drop();
  }
  const auto failure = red_trunk_job(doubt == "fails otherwise" ? "test_cogs" : "test_gears");
  s.repo.report_job(broken.run, doubt == "passes" ? Job{"test"} : failure);
  s.settle();
  CHECK(s.repo.tip("main") == next);
  CHECK(s.repo.run(broken.run).attempt == 2);
  CHECK(s.read("/tests", "/flaky_total") == (doubt == "passes" ? "1" : "0"));
  if (doubt == "passes") CHECK_THAT(s.read("/tests", "/flaky/0"), mentions("test_gears", broken.commit));
}

TEST_CASE("no PR is blamed for an unstable job, a known flake or a revert") {
  const std::string reason = GENERATE("unstable", "unstable by issue", "flake", "revert");
  CAPTURE(reason);
  Scenario s(trunk_setup("auto_revert: true", reason == "unstable" ? "ci: {unstable: ['pull / test']}" : ""));
  if (reason == "unstable by issue") s.repo.open_issue(who::maintainer, "UNSTABLE pull / test");
  if (reason == "flake") s.run_ci(s.repo.tip("main"), {red_trunk_job()});
  const auto broken = break_green_trunk(s, {.title = reason == "revert" ? "Revert \"Add gears\"" : "Add gears"});
  s.settle();
  CHECK(s.read("/trunk", "/breakages/0/first_bad/sha") == broken.commit);
  CHECK(s.replies(broken.pull, "revert -m").empty());
  CHECK(s.repo.run(broken.run).attempt == 1);
}

TEST_CASE("an observing bot records a red trunk and writes nothing") {
  Scenario s(trunk_setup("auto_revert: true, report_issue: true, stable_branch: stable", "mode: observe"));
  const auto writes = s.github.traffic().writes();
  s.run_ci(s.repo.tip("main"));
  s.run_ci(s.repo.merge(s.open_pull(), who::maintainer), {red_trunk_job()});
  CHECK(s.read("/trunk", "/breakages/0/first_bad/pull") == "1");
  CHECK(s.github.traffic().writes() == writes);
}

TEST_CASE("a waiting merge notices a freeze") {
  const bool heard = GENERATE(true, false);
  Scenario s;
  const auto waiting = s.waiting_pull();
  s.repo.add_label(s.repo.open_issue(who::maintainer, "Runners are down", "MERGE BLOCKING"), "ci: sev");
  if (!heard) s.github.webhooks().drop();
  s.wait(heard ? 1s : 90s);
  s.finish_ci(waiting.run);
  CHECK_THAT(s.read("/pulls/1", "/blockers"), mentions("#2"));
  CHECK_FALSE(s.landed(waiting.pull));
  CHECK(s.state(waiting.pull) == "waiting");
}

}  // namespace mergebot::scenario
