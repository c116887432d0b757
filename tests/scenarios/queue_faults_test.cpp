#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a flaky failure in the queue is run again once") {
  const std::string then = GENERATE("passes", "fails", "answer lost");
  CAPTURE(then);
  QueueScenario s;
  const auto on_trunk = s.report(s.repo.tip("main"), Outcome::failure);
  s.settle();
  s.repo.rerun_failed_jobs(on_trunk);
  s.finish_ci(on_trunk);
  const int pr = s.enqueue();
  if (then == "answer lost")
    s.github.traffic().inject({.method = "POST", .path = "*/rerun-failed-jobs", .after_effect = true});

  const auto run = s.report(s.candidates().at(0), Outcome::failure);
  s.wait(10s);
  REQUIRE(s.repo.run(run).attempt == 2);
  s.repo.report_job(run, {"test", then == "fails" ? Outcome::failure : Outcome::success, gear_failure});
  s.settle();

  CHECK(s.github.traffic().count("POST", "*/rerun-failed-jobs") == 1);
  CHECK(s.landed(pr) == (then != "fails"));
  if (then == "fails") CHECK_THAT(s.last_reply(pr), mentions("after one re-run"));
}

TEST_CASE("CI that never starts or never ends does not stop the queue") {
  const bool starts = GENERATE(true, false);
  QueueScenario s(1);
  const int stuck = s.enqueue();
  const int next = s.enqueue();
  if (starts) s.report(s.candidates().at(0), Outcome::pending);

  s.wait(starts ? 239min : 59min);
  CHECK(s.state(stuck) == "queued");
  s.wait(1min);

  CHECK_THAT(s.last_reply(stuck), mentions("Merge failed", starts ? "queue.timeout" : "mergebot/queue/**"));
  s.drain();
  CHECK(s.landed(next));
}

TEST_CASE("the queue finds results and hotfixes whose webhooks were lost") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha hotfix = s.repo.commit("main", {{"hotfix", "x\n"}});
  s.github.webhooks().drop();
  s.wait(2min);
  s.report(s.candidates().at(0));
  s.github.webhooks().drop();
  s.wait(2min);

  REQUIRE(s.landed(pr));
  CHECK(s.landings(pr).front().parents == std::vector{hotfix});
}

TEST_CASE("the queue trusts no webhook for a landing") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  s.report(candidate);
  s.github.webhooks().deliver();
  s.report(candidate, Outcome::pending);
  s.github.webhooks().drop();

  s.settle();

  CHECK(s.state(pr) == "queued");
}

TEST_CASE("the queue survives a fault at each of its pushes") {
  const std::string push = GENERATE("candidate", "landing", "deletion");
  const bool after_effect = GENERATE(true, false);
  CAPTURE(push, after_effect);
  QueueScenario s;
  const Fault fault{.method = "POST", .path = git_push, .after_effect = after_effect};
  s.enqueue();
  if (push == "candidate") s.github.traffic().inject(fault);
  s.enqueue();
  s.wait(5s);
  const auto candidates = s.candidates();
  REQUIRE(candidates.size() == 2);

  if (push == "landing") s.github.traffic().inject(fault);
  if (push == "deletion") s.github.traffic().before("POST", git_push, [&] { s.github.traffic().inject(fault); });
  s.report(candidates[1]);
  for (int restarts = 0; restarts < 3 && s.step(); ++restarts) s.restart_bot();
  s.wait(5s);

  CHECK(s.repo.tip("main") == candidates[1]);
  CHECK(s.replies(1, "### Merged").size() == 1);
  CHECK(s.labels(2) == Strings{"Merged"});
  CHECK(s.candidates().empty());
}

TEST_CASE("a push that GitHub refuses the queue is explained") {
  SECTION("to the base") {
    QueueScenario s;
    const int pr = s.enqueue();
    s.repo.protect("main", {.refuses_pushes = true});
    s.drain();
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "bypass"));
  }
  SECTION("of a candidate") {
    Scenario s({.settings = queue_yaml(4), .github = {.bot_may_change_workflows = false}});
    const int pr = s.green_pull({.files = {{".github/workflows/full.yml", "on: push\n"}}});
    s.say(pr, who::author, "@mergebot merge");
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "Workflows: write"));
  }
}

TEST_CASE("a try whose commit is lost with the mirror says what to do") {
  Scenario s;
  const int pr = s.open_pull();
  s.github.traffic().inject({.method = "POST", .path = git_push, .times = 1000});
  s.say(pr, who::reviewer, "@mergebot try");
  s.stop_bot();
  s.github.traffic().heal();
  REQUIRE(remove_all(s.data_directory() / "mirrors") > 0);
  s.restart_bot();
  s.wait(1min);
  CHECK_THAT(s.last_reply(pr), mentions("Try failed", "`@mergebot try` again"));
}

TEST_CASE("a candidate that can never be pushed fails at the queue's timeout") {
  QueueScenario s;
  s.set_settings("queue: {enabled: true, checks: [full], timeout: 3m}");
  s.github.traffic().inject({.method = "POST", .path = git_push, .times = 1000});
  const int pr = s.enqueue();
  s.wait(5min);
  s.github.traffic().heal();
  s.wait(2min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "could not be pushed"));
}

}  // namespace mergebot::scenario
