#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {
namespace {

/// The bot may not push to main.
struct SquashingQueue : QueueScenario {
  SquashingQueue() : QueueScenario(queue_yaml(4, "full", "", "squash")) {
    repo.protect("main", {.refuses_pushes = true});
  }

  [[nodiscard]] bool main_has_tree_of(const Sha& commit) const { return repo.git({"diff", "main", commit}).empty(); }
};

}  // namespace

TEST_CASE("a candidate lands through the merge API, and those behind it keep their CI") {
  SquashingQueue s;
  for (int i = 0; i < 3; ++i) s.enqueue();
  const auto candidates = s.candidates();
  const auto last = s.report(candidates[2], Outcome::pending);

  s.report(candidates[1]);
  s.settle();

  CHECK(s.repo.pull(1).merged);
  CHECK(s.repo.pull(2).merged);
  CHECK(s.main_has_tree_of(candidates[1]));
  CHECK(s.candidates() == std::vector{candidates[2]});
  s.finish_ci(last);
  CHECK(s.main_has_tree_of(candidates[2]));
}

TEST_CASE("a queued PR lands with its present title, description and approvers") {
  const std::string method = GENERATE("push", "squash");
  QueueScenario s(queue_yaml(4, "full", "", method));
  const int pr = s.enqueue({.title = "WIP"});
  const Sha candidate = s.candidates().at(0);
  s.repo.edit(pr, who::author, {"Round the total", "Rounds half to even."});
  s.approve(pr, who::maintainer);

  s.report(candidate);
  s.settle();

  CHECK_THAT(s.repo.log("main").front().message, mentions("Round the total (#1)", "half to even", who::maintainer));
  CHECK(s.repo.git({"diff", "main", candidate}).empty());
}

TEST_CASE("a fault halfway through a batch lands nothing twice") {
  const std::string fault = GENERATE("request lost", "answer lost", "not mergeable yet");
  CAPTURE(fault);
  SquashingQueue s;
  for (int i = 0; i < 3; ++i) s.enqueue();
  const Sha candidate = s.candidates().at(2);
  Fault injected{.method = "PUT", .path = "*/pulls/2/merge", .after_effect = fault == "answer lost"};
  if (fault == "not mergeable yet") {
    injected.status = 405;
    injected.times = 4;
    injected.message = "Pull Request is not mergeable";
  }
  s.github.traffic().inject(injected);

  s.report(candidate);
  for (int restarts = 0; restarts < 4 && s.step(); ++restarts) s.restart_bot();
  s.wait(30s);

  CHECK(s.titles() == Strings{"Change 1 (#1)", "Change 2 (#2)", "Change 3 (#3)"});
  CHECK(s.main_has_tree_of(candidate));
  CHECK(s.replies(2, "### Merged").size() == 1);
}

TEST_CASE("after an outside push halfway through a batch the rest is tested again") {
  const bool wins_the_race = GENERATE(true, false);
  SquashingQueue s;
  s.enqueue();
  s.enqueue();
  const auto push = [&] { s.repo.commit("main", {{"hotfix", "x\n"}}); };
  s.github.traffic().before("PUT", "*/pulls/1/merge", [&] {
    wins_the_race ? static_cast<void>(push()) : s.github.traffic().before("GET", "*/branches/main", push);
  });

  s.report(s.candidates().at(1));
  s.wait(5s);

  CHECK(s.landed(1));
  CHECK(s.replies(1, "Please check this landing").size() == (wins_the_race ? 1 : 0));
  CHECK(s.state(2) == "queued");
  CHECK(s.repo.file(s.candidate_of("[2]"), "hotfix"));
}

TEST_CASE("a PR that the forge refuses to merge leaves alone") {
  SquashingQueue s;
  s.enqueue();
  s.enqueue();
  s.github.traffic().inject({.method = "PUT",
                             .path = "*/pulls/1/merge",
                             .status = 405,
                             .times = 100,
                             .message = "At least 2 approving reviews are required"});

  s.report(s.candidates().at(1));
  s.wait(10s);
  s.github.traffic().heal();

  CHECK_THAT(s.last_reply(1), mentions("Merge failed", "2 approving reviews"));
  CHECK(s.titles().empty());
  CHECK_FALSE(s.candidate_of("[2]").empty());
}

TEST_CASE("a stack lands through the merge API, also when that fails halfway") {
  const std::string fault = GENERATE("none", "retarget", "merge");
  CAPTURE(fault);
  SquashingQueue s;
  const int bottom = s.green_pull({.branch = "bottom"});
  const int top = s.enqueue({.base = "bottom"});
  const Sha candidate = s.candidates().at(0);
  if (fault == "retarget") s.github.traffic().inject({.method = "PATCH", .path = "*/pulls/2", .after_effect = true});
  if (fault == "merge") s.github.traffic().inject({.method = "PUT", .path = "*/pulls/2/merge"});

  s.report(candidate);
  s.wait(10s);

  CHECK(s.repo.pull(bottom).merged);
  CHECK(s.repo.pull(top).merged);
  CHECK(s.main_has_tree_of(candidate));
  CHECK(s.replies(top, "Please check").empty());
}

TEST_CASE("a stack that the forge would find in conflict is pushed") {
  QueueScenario s(queue_yaml(4, "full", "", "squash"));
  s.green_pull({.files = {{"a", "1\n"}}, .branch = "bottom"});
  s.enqueue({.files = {{"a", "2\n"}}, .base = "bottom"});

  s.drain();

  CHECK(s.repo.file("main", "a") == "2\n");
  CHECK(s.titles().size() == 2);
}

TEST_CASE("news that comes during the queue's last look at the tip stops the request to merge") {
  const std::string news = GENERATE("review", "retarget", "cancel", "cancel that has run");
  CAPTURE(news);
  SquashingQueue s;
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.enqueue();
  bool came = false;
  std::function<void()> at_each_look = [&] {
    if (s.state(pr) != "landing") return s.github.traffic().before("GET", "*/branches/main", at_each_look);
    if (news == "review") s.repo.review(pr, who::reviewer, ReviewState::changes_requested);
    if (news == "retarget") s.repo.retarget(pr, "release");
    if (news.starts_with("cancel")) s.repo.comment(pr, who::author, "@mergebot cancel");
    s.github.webhooks().deliver();
    for (bool runs = news == "cancel that has run"; runs;) runs = s.step();
    came = true;
  };
  at_each_look();
  // Each request then has its own thread, so the tasks that are run above cannot wait for the one that runs them.
  s.github.traffic().set_latency(1ms);

  s.report(s.candidates().at(0));
  s.wait(5s);
  s.github.traffic().set_latency(0ms);

  REQUIRE(came);
  CHECK_FALSE(s.repo.pull(pr).merged);
  CHECK(s.state(pr) == (news.starts_with("cancel") ? "cancelled" : "failed"));
}

TEST_CASE("a second try sees a request for review that came while the first was being looked for") {
  SquashingQueue s;
  const int pr = s.enqueue();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge"});
  s.report(s.candidates().at(0));
  while (!s.github.traffic().unmet().empty()) {
    if (!s.step()) s.clock.advance(1s);
  }
  s.clock.advance(2s);
  s.github.traffic().before("GET", "*/pulls/1/reviews", [&] {
    s.clock.advance(2s);
    s.repo.request_review(pr, who::reviewer);
    s.github.webhooks().drop();
  });

  s.wait(5s);

  CHECK_FALSE(s.landed(pr));
}

}  // namespace mergebot::scenario
