#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("what goes straight in makes the queue rebuild") {
  const std::string what = GENERATE("hotfix", "forced merge", "revert");
  CAPTURE(what);
  QueueScenario s;
  const int earlier = s.enqueue();
  s.drain();
  const int pr = s.enqueue();
  const Sha old_candidate = s.candidates().at(0);
  const auto run = s.report(old_candidate, Outcome::pending);

  if (what == "hotfix") s.repo.commit("main", {{"hotfix", "x\n"}});
  if (what == "forced merge") s.repo.comment(s.enqueue(), who::maintainer, "@mergebot merge -f \"cannot wait\"");
  if (what == "revert") s.repo.comment(earlier, who::maintainer, "@mergebot revert -m \"it breaks gears\" -c nosignal");
  s.settle();

  const Sha moved_to = s.repo.tip("main");
  CHECK(s.titles().size() == 2);
  CHECK(s.repo.run(run).outcome == Outcome::cancelled);
  CHECK(s.drain() == 1);
  REQUIRE(s.landed(pr));
  CHECK(s.landings(pr).front().parents == std::vector{moved_to});
}

TEST_CASE("a PR that changes leaves the queue, even if only the landing notices") {
  const auto [change, heard] = GENERATE(
      table<std::string, bool>({{"push", true}, {"push", false}, {"cancel", true}, {"changes requested", false}}));
  CAPTURE(change, heard);
  QueueScenario s;
  const int changed = s.enqueue();
  s.enqueue();
  const Sha both = s.candidates().at(1);

  if (change == "push") s.repo.push_to(changed, {{"late", "x\n"}});
  if (change == "cancel") s.repo.comment(changed, who::author, "@mergebot cancel");
  if (change == "changes requested") s.repo.review(changed, who::maintainer, ReviewState::changes_requested, "No");
  if (!heard) s.github.webhooks().drop();
  s.settle();
  s.report(both);
  s.settle();
  CHECK(s.titles().empty());
  s.drain();

  CHECK(s.titles() == Strings{"Change 2 (#2)"});
  CHECK(s.labels(changed).empty());
}

TEST_CASE("a paused queue keeps its results for longer than merge.timeout") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  s.set_settings(queue_yaml(4) + "mode: paused");
  s.report(candidate);
  s.wait(10h);
  CHECK(s.state(pr) == "queued");
  CHECK_THAT(s.last_reply(pr), mentions("paused"));

  s.set_settings(queue_yaml(4));

  CHECK(s.repo.tip("main") == candidate);
}

TEST_CASE("an observing queue writes nothing") {
  QueueScenario s;
  const int pr = s.enqueue();
  s.set_settings(queue_yaml(4) + "mode: observe");
  const auto writes = s.github.traffic().writes();
  s.report(s.candidates().at(0));
  s.wait(3min);
  CHECK(s.github.traffic().writes() == writes);

  s.set_settings(queue_yaml(4));

  CHECK(s.landed(pr));
}

TEST_CASE("switching the queue off lands its PRs as ordinary merges") {
  QueueScenario s;
  s.enqueue();
  s.enqueue();

  s.set_settings("merge: {method: push}");

  CHECK(s.titles().size() == 2);
  CHECK(s.candidates().empty());
}

TEST_CASE("a PR whose own checks are running at its turn steps aside and comes back") {
  QueueScenario s;
  const int busy = s.enqueue();
  const int next = s.enqueue();
  const auto run = s.run_ci(busy, {{"spelling", Outcome::pending}}, "lint");
  CHECK(s.state(busy) == "queued");

  s.drain();
  CHECK(s.landed(next));
  CHECK_THAT(s.last_reply(busy), mentions("join the queue again", "lint / spelling"));

  s.finish_ci(run);
  s.drain();
  CHECK(s.landed(busy));
  CHECK(s.replies(busy, "Merge started").size() == 1);
}

TEST_CASE("a run that starts for a dropped candidate is cancelled") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  const auto branch = s.read("/queue", "/queues/0/candidates/0/branch");
  s.say(pr, who::author, "@mergebot cancel\n@mergebot merge");

  const auto late =
      s.repo.start_run({.head = candidate, .name = "full", .jobs = {{"test", Outcome::pending}}, .branch = branch});
  s.settle();

  CHECK(s.repo.run(late).outcome == Outcome::cancelled);
  s.drain();
  CHECK(s.landed(pr));
}

TEST_CASE("a review that comes while the queue publishes its check stops the push") {
  QueueScenario s(queue_yaml(4) + "ci: {publish_check: true}\n");
  const int pr = s.enqueue();
  s.github.traffic().before("POST", "*/check-runs", [&] {
    CHECK(s.state(pr) == "landing");
    s.repo.review(pr, who::reviewer, ReviewState::changes_requested);
    s.github.webhooks().deliver();
  });

  s.report(s.candidates().at(0));
  s.wait(5s);

  CHECK_FALSE(s.landed(pr));
  CHECK(s.state(pr) == "failed");
}

TEST_CASE("a hotfix that wins the race against the queue's landing is kept") {
  QueueScenario s;
  const int pr = s.enqueue();
  s.github.traffic().before("POST", git_push, [&] { s.repo.commit("main", {{"hotfix", "x\n"}}); });
  s.report(s.candidates().at(0));
  s.wait(5s);
  CHECK(s.state(pr) == "queued");

  s.drain();

  CHECK(s.titles() == Strings{"Change some files", "Change 1 (#1)"});
}

}  // namespace mergebot::scenario
