#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

std::string audit_of(const Scenario& s, int pull) {
  std::string text;
  for (const auto& line : s.audit()) {
    if (line.pull == pull) text += line.actor + " " + line.action + " " + line.detail + "\n";
  }
  return text;
}

}  // namespace

TEST_CASE("green jobs do not land a PR while their run goes on") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {{"build"}}, .more_to_come = true});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started"));

  s.repo.report_job(run, {"test"});
  s.settle();
  CHECK_FALSE(s.landed(pr));
  s.finish_ci(run);
  CHECK(s.landed(pr));
}

TEST_CASE("only the latest attempt and the latest run count") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"build"}, {"test", Outcome::failure}});
  s.run_ci(pr, {{"spelling", Outcome::cancelled}}, "lint");
  s.run_ci(pr, {{"spelling"}}, "lint");
  s.repo.rerun_failed_jobs(run);
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started", "pull / test"));

  s.finish_ci(run);

  CHECK(s.landed(pr));
}

TEST_CASE("other apps' checks and commit statuses hold a merge too") {
  Scenario s;
  const int pr = s.green_pull();
  const Sha head = s.repo.pull(pr).head;
  s.repo.report_check({.head = head, .app = "coverage", .name = "Coverage", .outcome = Outcome::pending});
  s.repo.set_status(head, "ci/docs", Outcome::pending);
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started", "Coverage", "ci/docs"));
  CHECK(s.checks(pr).size() == 3);

  s.repo.report_check({.head = head, .app = "coverage", .name = "Coverage", .outcome = Outcome::neutral});
  s.settle();
  CHECK_FALSE(s.landed(pr));
  s.repo.set_status(head, "ci/docs", Outcome::success);
  s.settle();
  CHECK(s.landed(pr));
}

TEST_CASE("a workflow that cannot start fails the merge by name") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();

  s.repo.start_run({.head = s.repo.pull(pr).head, .name = "nightly", .outcome = Outcome::startup_failure});
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "nightly"));
}

TEST_CASE("a run that awaits approval is waited for, and the bot says so") {
  Scenario s;
  const int pr = s.approved_pull({.author = who::outsider});
  s.repo.start_run({.head = s.repo.pull(pr).head, .outcome = Outcome::action_required});

  CHECK_THAT(s.ask(pr, who::outsider, "@mergebot merge"), mentions("Merge started", "maintainer", "approv"));
  CHECK(s.state(pr) == "waiting");
}

TEST_CASE("a head without checks lands only where that is allowed") {
  Scenario s({.rules = ""});
  const int pr = s.approved_pull();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started"));

  s.set_settings("merge: {allow_no_checks: true}");

  CHECK(s.landed(pr));
}

TEST_CASE("old results must be run again") {
  Scenario s({.settings = "merge: {max_check_age: 1d}"});
  const int pr = s.green_pull();
  s.wait(25h);
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("pull / test"));
  CHECK_FALSE(s.landed(pr));

  s.run_ci(pr);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a merge times out") {
  Scenario s({.settings = "merge: {start_timeout: 10m, timeout: 30m}"});
  const auto slow = s.waiting_pull();
  const int unstarted = s.approved_pull();
  s.say(unstarted, who::author, "@mergebot merge");

  s.wait(9min);
  CHECK(s.state(unstarted) == "waiting");
  s.wait(2min);
  CHECK_THAT(s.last_reply(unstarted), mentions("Merge failed", "pull"));
  CHECK(s.labels(unstarted).empty());

  s.restart_bot();
  s.wait(18min);
  CHECK(s.state(slow.pull) == "waiting");
  s.wait(2min);
  CHECK_THAT(s.last_reply(slow.pull), mentions("Merge failed", "pull / test"));
  s.finish_ci(slow.run);
  CHECK_FALSE(s.landed(slow.pull));
}

TEST_CASE("start_ci adds its label and waits for its check") {
  Scenario s({.settings = "merge: {start_ci: {ciflow/trunk: trunk}}"});
  const int pr = s.green_pull();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started", "trunk"));
  CHECK(includes(s.labels(pr), "ciflow/trunk"));

  s.run_ci(pr, {{"test"}}, "trunk");

  CHECK(s.landed(pr));
}

TEST_CASE("merge --green waits for checks that a plain merge would not") {
  Scenario s({.settings = "merge: {wait_for: mandatory}"});
  const int plain = s.green_pull();
  const int green = s.green_pull();
  s.run_ci(plain, {{"slow", Outcome::pending}}, "optional");
  const auto run = s.run_ci(green, {{"slow", Outcome::pending}}, "optional");

  s.say(plain, who::author, "@mergebot merge");
  s.say(green, who::author, "@mergebot merge -g");

  CHECK(s.landed(plain));
  CHECK_FALSE(s.landed(green));
  s.finish_ci(run);
  CHECK(s.landed(green));
}

TEST_CASE("merge --ignore-current ignores what fails now and nothing later") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"docs", Outcome::failure}, {"test", Outcome::pending}});
  CHECK_THAT(s.ask(pr, who::maintainer, "@mergebot merge -i"), mentions("Merge started", "pull / docs"));

  SECTION("the rest passes") {
    s.finish_ci(run);
    CHECK(s.landed(pr));
    CHECK_THAT(audit_of(s, pr), mentions(who::maintainer, "pull / docs"));
  }
  SECTION("another job fails") {
    s.finish_ci(run, Outcome::failure);
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "pull / test"));
    CHECK_FALSE(s.landed(pr));
  }
}

TEST_CASE("merge --ignore-current never ignores a cancelled mandatory check") {
  Scenario s;
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"test", Outcome::cancelled}});

  CHECK_THAT(s.ask(pr, who::maintainer, "@mergebot merge -i"), mentions("Merge failed", "pull / test"));
}

TEST_CASE("merge --force lands now, and records who, why and what was skipped") {
  Scenario s({.settings = "labels: {required: [['release notes:*']]}"});
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"docs", Outcome::failure}, {"test", Outcome::pending}});

  const auto reply = s.ask(pr, who::maintainer, "@mergebot merge -f \"mends the outage\"");

  CHECK(s.landed(pr));
  CHECK_THAT(reply, mentions(who::maintainer, "mends the outage", "pull / docs", "pull / test"));
  CHECK_THAT(audit_of(s, pr), mentions(who::maintainer, "mends the outage", "pull / docs", "pull / test"));
}

TEST_CASE("merge --force replaces a waiting merge") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();

  s.say(pr, who::maintainer, "@mergebot merge -f 'cannot wait'");
  CHECK(s.landed(pr));

  s.finish_ci(run);
  CHECK(s.landings(pr).size() == 1);
  CHECK(s.labels(pr) == Strings{"Merged"});
}

TEST_CASE("merge --force skips neither review, a blocking label nor a never_skip check") {
  Scenario s({.rules = "- {name: All, patterns: ['*'], approved_by: [bob], mandatory_checks_name: [EasyCLA, pull]}"});
  const std::string force = "@mergebot merge -f 'cannot wait'";
  const int pr = s.open_pull({.labels = {"do not merge"}});
  s.repo.set_status(s.repo.pull(pr).head, "EasyCLA", Outcome::failure);
  CHECK_THAT(s.ask(pr, who::maintainer, force), mentions("Merge failed", "bob", "do not merge"));

  s.approve(pr);
  s.repo.remove_label(pr, "do not merge");
  CHECK_THAT(s.ask(pr, who::maintainer, force), mentions("Merge failed", "EasyCLA"));
  CHECK_FALSE(s.landed(pr));

  s.repo.set_status(s.repo.pull(pr).head, "EasyCLA", Outcome::success);
  s.say(pr, who::maintainer, force);
  CHECK(s.landed(pr));
}

TEST_CASE("a failure on the third page of checks is seen") {
  Scenario s;
  const int pr = s.approved_pull();
  std::vector<Job> jobs{{"first", Outcome::failure}};
  for (int shard = 0; shard < 210; ++shard) jobs.push_back({"test (" + std::to_string(shard) + ")"});
  s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = jobs});
  s.github.webhooks().drop();

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "pull / first"));
}

}  // namespace mergebot::scenario
