#include "engine/app/engine.hpp"
#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a red tip holds the queue until it is mended") {
  const std::string mended_by = GENERATE("a push", "a queued PR", "a re-run");
  CAPTURE(mended_by);
  QueueScenario s;
  const auto on_tip = s.report(s.repo.commit("main", {{"bad", "x\n"}}), Outcome::pending);
  const int first = s.enqueue();
  const int second = s.enqueue();
  s.report(s.candidate_of("[1]"), Outcome::failure);
  s.wait(10min);
  CHECK(s.state(first) == "queued");
  s.repo.report_job(on_tip, {"test", Outcome::failure, gear_failure});
  s.settle();
  s.report(s.candidate_of("[2]"), Outcome::failure);
  s.settle();

  CHECK(s.candidates().empty());
  CHECK(s.read("/queue", "/queues/0/entries/1/state") == "held");
  CHECK_THAT(s.ask(second, who::author, "@mergebot status"), mentions("fails the same way", "test_ratio"));
  CHECK(std::ranges::count(s.audit(), "queue_held", &AuditLine::action) == 1);
  CHECK_THAT(s.engine().metrics(), mentions("mergebot_queue_held_pulls{", "mergebot_trunk_red_jobs{"));

  if (mended_by == "a push") s.repo.commit("main", {{"bad", File::removed()}});
  if (mended_by == "a queued PR") s.enqueue({.files = {{"bad", File::removed()}}});
  if (mended_by == "a re-run") {
    s.repo.rerun_failed_jobs(on_tip);
    s.repo.finish_run(on_tip);
  }
  s.settle();
  s.drain({mended_by == "a re-run" ? "nothing" : "bad"});
  const auto titles = s.titles();
  CHECK(Strings(titles.end() - 2, titles.end()) == Strings{"Change 1 (#1)", "Change 2 (#2)"});
}

TEST_CASE("a job that hangs on the tip too ejects nobody") {
  const bool tip_hangs = GENERATE(true, false);
  CAPTURE(tip_hangs);
  QueueScenario s(queue_yaml(4, "full", "timeout: 10m"));
  s.report(s.repo.commit("main", {{"bad", "x\n"}}), tip_hangs ? Outcome::pending : Outcome::success);
  const int pr = s.enqueue();
  s.report(s.candidates().at(0), Outcome::pending);

  s.wait(11min);

  REQUIRE(s.state(pr) == (tip_hangs ? "queued" : "failed"));
  if (!tip_hangs) return;
  CHECK_THAT(s.ask(pr, who::author, "@mergebot status"), mentions("fails the same way", "full / test"));
  s.repo.commit("main", {{"bad", File::removed()}});
  s.settle();
  s.drain();
  CHECK(s.landed(pr));
}

TEST_CASE("a red tip excuses no other failure") {
  QueueScenario s;
  s.run_ci(s.repo.commit("main", {{"bad", "x\n"}}),
           {{"test", Outcome::failure, "FAILED tests/test_axle.py::test_turn - Oops"}}, "full");
  const int pr = s.enqueue();

  s.report(s.candidates().at(0), Outcome::failure);
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "test_ratio"));
}

TEST_CASE("a tip without CI of its own is tested before anybody is blamed") {
  const std::string alone = GENERATE("fails", "passes", "never starts");
  CAPTURE(alone);
  QueueScenario s;
  s.repo.commit("main", {{"hotfix", "x\n"}});
  const int pr = s.enqueue();
  s.report(s.candidates().at(0), Outcome::failure);
  s.settle();
  REQUIRE(s.candidates().size() == 1);
  const Sha control = s.candidates().front();
  CHECK(s.repo.git({"diff", "main", control}).empty());

  if (alone != "never starts") s.report(control, alone == "fails" ? Outcome::failure : Outcome::success);
  s.wait(1min);

  CHECK(s.state(pr) == (alone == "fails" ? "queued" : "failed"));
  CHECK(s.candidates().empty());
  if (alone != "fails") return;
  s.wait(1h);
  s.drain();
  CHECK(s.landed(pr));
}

TEST_CASE("a freeze or a pause keeps every place, whatever CI says meanwhile") {
  const bool freeze = GENERATE(true, false);
  const auto outcome = GENERATE(Outcome::success, Outcome::failure);
  CAPTURE(freeze, outcome);
  QueueScenario s;
  const int pr = s.enqueue();
  const int outage = s.repo.open_issue(who::maintainer, "CI is down", "MERGE BLOCKING");
  freeze ? s.repo.add_label(outage, "ci: sev", who::maintainer) : s.set_settings(queue_yaml(4) + "mode: paused");
  s.settle();
  s.report(s.candidates().at(0), outcome);
  s.wait(3min);
  CHECK(s.state(pr) == "queued");
  CHECK_THAT(s.last_reply(pr), mentions(freeze ? "#2" : "paused"));

  freeze ? s.repo.close(outage, who::maintainer) : s.set_settings(queue_yaml(4));
  if (outcome == Outcome::success) s.github.webhooks().drop();
  s.wait(3min);

  CHECK(s.drain() == (outcome == Outcome::success ? 0 : 1));
  CHECK(s.landed(pr));
}

TEST_CASE("the queue's timeout starts when a job does") {
  QueueScenario s(queue_yaml(4, "full", "timeout: 10m"));
  const int pr = s.enqueue();
  const auto run =
      s.run_ci(s.candidates().at(0), {{.name = "test", .outcome = Outcome::pending, .queued = true}}, "full");

  s.wait(25min);
  CHECK(s.state(pr) == "queued");
  s.finish_ci(run);
  CHECK(s.landed(pr));
}

TEST_CASE("unstable jobs and quarantined tests eject nobody") {
  const std::string excuse = GENERATE("ci: {unstable: [full / gpu]}", "ci: {quarantined_tests: [test_ratio]}");
  QueueScenario s(queue_yaml(4) + excuse);
  const int pr = s.enqueue();

  s.run_ci(s.candidates().at(0), {{"test"}, {"gpu", Outcome::failure, gear_failure}}, "full");

  CHECK(s.landed(pr));
}

TEST_CASE("a queued PR that says it fixes a quarantined test has to pass it") {
  const bool says_so = GENERATE(true, false);
  QueueScenario s;
  s.repo.open_issue(who::maintainer, "DISABLED test_ratio");
  const int pr = s.enqueue({.body = says_so ? "Fixes #1" : ""});

  s.report(s.candidates().at(0), Outcome::failure);
  s.settle();

  CHECK(s.state(pr) == (says_so ? "failed" : "merged"));
}

TEST_CASE("an unstable job is passed over only if no skipped job needs it") {
  const std::string needs = GENERATE("test", "gpu");
  QueueScenario s(queue_yaml(4) + "ci: {unstable: [full / gpu]}");
  s.repo.commit("main",
                {{".github/workflows/full.yml",
                  "name: full\non: {push: {branches: ['mergebot/**']}}\njobs: {test: {}, gpu: {}, more: {needs: " +
                      needs + "}}\n"}});
  const int pr = s.enqueue();

  s.run_ci(s.candidates().at(0), {{"test"}, {"gpu", Outcome::failure, gear_failure}, {"more", Outcome::skipped}},
           "full");

  CHECK(s.landed(pr) == (needs == "test"));
}

TEST_CASE("a status cannot stand in for a workflow of the queue") {
  QueueScenario s;
  const int pr = s.enqueue();

  s.repo.set_status(s.candidates().at(0), "full", Outcome::success, who::author);
  s.settle();

  CHECK(s.state(pr) == "queued");
}

TEST_CASE("a job that fails frees its slots at once") {
  QueueScenario s(2);
  s.enqueue();
  s.enqueue();
  const auto behind = s.report(s.candidate_of("[1,2]"), Outcome::pending);

  const auto run =
      s.run_ci(s.candidate_of("[1]"), {{"slow", Outcome::pending}, {"test", Outcome::failure, gear_failure}}, "full");

  CHECK(s.repo.run(run).outcome != Outcome::pending);
  CHECK(s.repo.run(behind).outcome == Outcome::cancelled);
  CHECK_FALSE(s.candidate_of("[2]").empty());
}

TEST_CASE("a candidate on which nothing ran does not land") {
  QueueScenario s;
  const int pr = s.enqueue();

  s.report(s.candidates().at(0), Outcome::skipped);
  s.wait(6min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "skipped", "mergebot/queue/**"));
}

TEST_CASE("a test that is quarantined after it failed ejects nobody") {
  QueueScenario s;
  const int first = s.enqueue();
  const int second = s.enqueue();
  s.report(s.candidate_of("[1,2]"), Outcome::failure);
  s.settle();

  s.repo.open_issue(who::maintainer, "DISABLED test_ratio");
  s.settle();
  s.drain();

  CHECK(s.landed(first));
  CHECK(s.landed(second));
}

TEST_CASE("nobody is blamed while the tip's job, or one before it, waits for a runner") {
  const std::string job = GENERATE("test", "build");
  QueueScenario s(queue_yaml(4, "full", "timeout: 10m"));
  s.repo.start_run({.head = s.repo.commit("main", {{"bad", "x\n"}}),
                    .name = "full",
                    .jobs = {{.name = job, .outcome = Outcome::pending, .queued = true}}});
  const int pr = s.enqueue();
  s.report(s.candidates().at(0), Outcome::failure);

  s.wait(30min);

  CHECK(s.state(pr) == "queued");
}

TEST_CASE("a job that is cancelled beside the tip's failure ejects nobody") {
  QueueScenario s;
  const std::vector<Job> fail_fast{{"test (linux)", Outcome::failure, gear_failure},
                                   {"test (mac)", Outcome::cancelled}};
  s.run_ci(s.repo.commit("main", {{"bad", "x\n"}}), fail_fast, "full");
  const int pr = s.enqueue();

  const auto run = s.run_ci(s.candidates().at(0), fail_fast, "full");
  if (s.repo.run(run).outcome == Outcome::pending) {
    for (const auto& job : fail_fast) s.repo.report_job(run, job);
    s.settle();
  }

  CHECK_THAT(s.ask(pr, who::author, "@mergebot status"), mentions("fails the same way"));
}

TEST_CASE("the hourly try of a held PR does not cancel the one that mends the tip") {
  QueueScenario s;
  s.report(s.repo.commit("main", {{"bad", "x\n"}}), Outcome::failure);
  s.enqueue();
  s.report(s.candidates().at(0), Outcome::failure);
  s.settle();
  const int mend = s.enqueue({.files = {{"bad", File::removed()}}});
  const auto run = s.report(s.candidate_of("[2]"), Outcome::pending);

  s.wait(90min);
  REQUIRE(s.repo.run(run).outcome == Outcome::pending);
  s.finish_ci(run);

  CHECK(s.landed(mend));
}

TEST_CASE("when a second PR fails like the last, a tip that passed earlier is tested again") {
  QueueScenario s;
  s.enqueue();
  const int second = s.enqueue();

  for (int round = 0; round < 3; ++round) {
    s.report(s.candidates().at(0), Outcome::failure);
    s.settle();
  }

  CHECK_THAT(s.ask(second, who::author, "@mergebot status"), mentions("fails the same way"));
}

TEST_CASE("a queued PR's own checks do not grow too old during a pause") {
  const std::string settings = "merge: {method: push, max_check_age: 10m}\nqueue: {enabled: true, checks: [full]}\n";
  QueueScenario s(settings);
  const int pr = s.enqueue();
  s.set_settings(settings + "mode: paused");
  s.report(s.candidates().at(0));
  s.wait(15min);

  s.set_settings(settings);

  CHECK(s.landed(pr));
}

TEST_CASE("a head stands for no candidate where protection wants checks on what is pushed") {
  QueueScenario s(queue_yaml(4, "pull"));
  s.repo.protect("main", {.required_checks = {"test"}});
  s.run_ci(s.repo.tip("main"));
  const int pr = s.enqueue();

  s.run_ci(s.candidates().at(0));

  CHECK(s.landed(pr));
}

}  // namespace mergebot::scenario
