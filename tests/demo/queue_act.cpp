#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <vector>

#include "demo/acts.hpp"

namespace mergebot::demo {
namespace {

/// Only one slot, so that five PRs are enough to make a batch.
constexpr const char* demo_queue_settings = "queue: {enabled: true, checks: [pull], parallel: 1}\n";

/// Runs CI on a candidate that has had none, if there is one.
void test_a_candidate(Stage& stage, const std::string& bad_title, std::set<Sha>& tested) {
  for (const auto& [branch, commit] : stage.repo().branches()) {
    if (!branch.starts_with("mergebot/queue/") || !tested.insert(commit).second) continue;
    Strings pulls;
    bool fails = false;
    for (const auto& each : stage.repo().log("main.." + commit)) {
      pulls.insert(pulls.begin(), each.title().substr(each.title().rfind('#')));
      pulls.front().pop_back();
      fails = fails || each.title().starts_with(bad_title);
    }
    stage.narrate(
        fmt::format("CI {} on {}, which is main with {}.", fails ? "fails" : "passes", branch, join(pulls, ", ")));
    const sandbox::Job failed{"test", Outcome::failure, "FAILED tests/test_gears.py::test_ratio - assert 3 == 4"};
    stage.repo().start_run({.head = commit, .jobs = {fails ? failed : sandbox::Job{"test"}}});
    return;
  }
}

}  // namespace

void queue_with_a_bad_pull(Stage& stage) {
  stage.heading("A merge queue, and a batch with one bad PR");
  stage.add_settings(demo_queue_settings);
  const std::string bad_title = "Round gear ratios";
  std::vector<int> pulls;
  for (const auto& title : Strings{"Add springs", "Add levers", "Add pulleys", bad_title, "Add wedges"}) {
    const int pull = pulls.emplace_back(stage.open_pull(contributor, title));
    stage.repo().add_label(pull, "release notes: feature", writer);
    stage.approve(pull, writer);
    stage.finish_ci(pull, true);
    stage.say(pull, contributor, "@mergebot merge");
    stage.await_reply(pull, "in the queue");
  }

  const int bad = pulls.at(3);
  std::set<Sha> tested;
  stage.await("the queue did not land the four good PRs", [&] {
    test_a_candidate(stage, bad_title, tested);
    return std::ranges::all_of(
        pulls, [&](int pull) { return includes(stage.repo().pull(pull).labels, "Merged") == (pull != bad); });
  });
  stage.await_reply(bad, "test_ratio");
  stage.add_settings("");
}

}  // namespace mergebot::demo
