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

}  // namespace mergebot
