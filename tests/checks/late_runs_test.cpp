#include "checks/reported.hpp"

namespace mergebot {

TEST_CASE("the skipped run that a label starts does not stand for the head's own, which is late") {
  Reported head;
  head.file("{pull_request: {types: [opened, synchronize, labeled]}}");
  head.happens(PullEventKind::labeled, "merging");
  head.ci({{"test", Outcome::skipped}});
  CHECK(head.weighed(Reported::opened + std::chrono::hours(1)) == Strings{"CI: not started", "CI / test: skipped"});

  const auto own = GENERATE(Outcome::success, Outcome::skipped);
  head.ci({{"test", own}});
  CHECK(head.weighed() == Strings{"CI / test: " + std::string(name_of(own))});
}

TEST_CASE("no number of runs that skip a job for a label or an edit stands for the head's own") {
  const auto [condition, at_first, later] = GENERATE(table<std::string, bool, bool>({
      {"github.event.action != 'labeled'", true, true},
      {"${{ github.event.action != 'labeled' }}", true, true},
      {"github.event.action != 'labeled' && github.event.action != 'unlabeled'", true, true},
      {"github.event.action != 'labeled' || github.event.label.name == 'ci'", true, true},
      {"github.event.action != 'edited' || github.event.changes.base", true, true},
      {"github.event.label.name == 'ci' || github.event.action != 'labeled'", true, true},
      {"github.event.action == 'opened' || github.event.action == 'synchronize'", true, true},
      {"!(github.event.action == 'labeled')", true, true},
      {R"(contains(fromJSON('[\"opened\", \"synchronize\"]'), github.event.action))", true, true},
      {"github.event.action == 'opened'", false, false},
      {"github.event.action != 'closed' && github.actor != 'robot'", false, false},
      {"github.event.action != 'labeled' && github.actor != 'robot'", true, false},
      {"github.event.label.name == 'deploy'", false, false},
      {"contains(github.event.pull_request.labels.*.name, 'deploy')", false, false},
  }));
  const auto lint = GENERATE(Outcome::skipped, Outcome::success);
  CAPTURE(condition, name_of(lint));
  Reported head;
  head.history.arrival = {.time = Reported::opened, .followed_another = true};
  head.file("{pull_request: {types: [opened, synchronize, labeled, unlabeled, edited]}}",
            "{lint: {if: x}, test: {if: \"" + condition + "\"}}");
  head.happens(PullEventKind::labeled, "merging");
  head.ci({{"lint", lint}, {"test", Outcome::skipped}});
  head.ci({{"lint", lint}, {"test", Outcome::skipped}});
  CHECK(includes(head.weighed(), "CI: not started") == at_first);
  CHECK(includes(head.weighed(Reported::opened + std::chrono::hours(1)), "CI: not started") == later);

  head.ci({{"lint", Outcome::success}, {"test", Outcome::success}});
  CHECK(head.weighed() == Strings{"CI / lint: success", "CI / test: success"});
}

TEST_CASE("a label does not explain a run that came before it") {
  Reported head;
  head.file("{pull_request: {types: [opened, synchronize, labeled]}}");
  head.ci({{"test", Outcome::skipped}});
  head.happens(PullEventKind::labeled, "merging");
  CHECK(head.weighed() == Strings{"CI / test: skipped"});
}

TEST_CASE("a draft's second run, made as the draft ends, does not stand for a run of the ready PR") {
  Reported head;
  head.file("pull_request", R"({test: {if: "!github.event.pull_request.draft"}})");
  head.ci({{"test", Outcome::skipped}});
  const auto made = head.ci({{"test", Outcome::skipped}}).created_at;
  head.history.timeline.push_back({.kind = PullEventKind::readied, .time = made});
  CHECK(head.weighed() == Strings{"CI / test: draft"});
}

TEST_CASE("where the PR's run is skipped, the late run of the push is waited for") {
  Reported head;
  head.file("[push, pull_request]");
  head.ci({{"test", Outcome::skipped}});
  CHECK(head.weighed() == Strings{"CI: not started", "CI / test: skipped"});
  head.ci({{"test", Outcome::success}}, "push");
  CHECK(head.weighed() == Strings{"CI / test: success"});
}

TEST_CASE("a run against a former base does not stand for the late run of the push") {
  Reported head;
  head.file("[push, pull_request]");
  head.run("CI", Reported::ci_file, Outcome::pending);
  head.happens(PullEventKind::base_changed, "release");
  head.ci({{"test", Outcome::skipped}});
  CHECK(includes(head.weighed(), "CI: not started"));
}

TEST_CASE("a label's run that skips a matrix or a called workflow does not erase its cancelled jobs") {
  const std::string job = GENERATE("test (linux)", "test / unit");
  Reported head;
  if (GENERATE(true, false)) {
    head.file("{pull_request: {types: [opened, synchronize, labeled]}}",
              "{lint: {}, test: {if: \"github.event.action != 'labeled'\"}}");
  }
  head.ci({{"lint", Outcome::success}, {job, Outcome::cancelled}});
  head.ci({{"lint", Outcome::success}, {"test", Outcome::skipped}});
  CHECK(includes(head.weighed(), "CI / " + job + ": cancelled"));
}

TEST_CASE("the run of the push stands for one that a draft skipped only if no other will follow") {
  const std::string types = GENERATE("opened, synchronize", "opened, synchronize, ready_for_review");
  Reported head;
  head.file("{push: , pull_request: {types: [" + types + "]}}", R"({test: {if: "!github.event.pull_request.draft"}})");
  head.ci({{"test", Outcome::success}}, "push");
  head.ci({{"test", Outcome::skipped}});
  head.happens(PullEventKind::readied);
  CHECK(includes(head.weighed(), "CI / test: draft") == contains(types, "ready_for_review"));
}

}  // namespace mergebot
