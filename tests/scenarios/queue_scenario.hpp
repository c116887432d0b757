#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

inline std::string queue_yaml(int parallel, const std::string& checks = "full", const std::string& more_keys = "",
                              const std::string& method = "push") {
  return fmt::format("merge: {{method: {}}}\nqueue: {{enabled: true, checks: [{}], parallel: {}, {}}}\n", method,
                     checks, parallel, more_keys);
}

inline const std::string two_lanes = "lanes: {web: {paths: [web]}, api: {paths: [api]}}";

inline const std::string gear_failure = "FAILED tests/test_gears.py::test_ratio - AssertionError: 3 != 4";

/// PRs run the workflow "pull", and candidates the workflow "full".
struct QueueScenario : Scenario {
  explicit QueueScenario(int parallel = 4) : QueueScenario(queue_yaml(parallel)) {}
  explicit QueueScenario(const std::string& settings) : Scenario({.settings = settings}) {
    run_ci(repo.tip("main"), {{"build"}, {"test"}}, "full");
  }

  int enqueue(const NewPull& pull = {}, const std::string& flags = "") {
    const int pr = green_pull(pull);
    say(pr, flags.empty() ? who::reviewer : who::maintainer, "@mergebot merge " + flags);
    REQUIRE(state(pr) == "queued");
    return pr;
  }
  int enqueue_file(const std::string& path, const std::string& text = "x\n") {
    return enqueue({.files = {{path, text}}});
  }

  /// The shortest first.
  [[nodiscard]] std::vector<Sha> candidates() const {
    std::multimap<std::size_t, Sha> by_length;
    for (const auto& [name, tip] : repo.branches()) {
      if (name.starts_with("mergebot/queue/main/")) by_length.emplace(repo.log(tip).size(), tip);
    }
    std::vector<Sha> commits;
    for (const auto& [length, tip] : by_length) commits.push_back(tip);
    return commits;
  }

  /// The one that holds just these PRs, given as "[1,2]". Empty if there is none.
  [[nodiscard]] Sha candidate_of(const std::string& pulls) const {
    for (std::size_t i = 0; i < candidates().size(); ++i) {
      const auto path = fmt::format("/queues/0/candidates/{}/", i);
      if (read("/queue", path + "pulls") == pulls) return read("/queue", path + "commit");
    }
    return {};
  }

  /// Does not settle.
  std::int64_t report(const Sha& commit, Outcome outcome = Outcome::success) {
    if (outcome == Outcome::success) passed.insert(commit);
    return repo.start_run({.head = commit, .name = "full", .jobs = {{"test", outcome, gear_failure}}});
  }

  /// Runs CI, which fails where all of `bad_files` are, until no candidate is left. Returns the number of rounds.
  int drain(const Strings& bad_files = {"bad"}) {
    int rounds = 0;
    for (; !candidates().empty(); ++rounds) {
      REQUIRE(rounds < 10);
      for (const auto& commit : candidates()) {
        const bool bad =
            std::ranges::all_of(bad_files, [&](const auto& path) { return repo.file(commit, path).has_value(); });
        report(commit, bad ? Outcome::failure : Outcome::success);
      }
      const Sha before = repo.tip("main");
      settle();
      CHECK((repo.tip("main") == before || passed.contains(repo.tip("main"))));
    }
    CHECK(read("/queue", "/queues") == "[]");
    return rounds;
  }

  [[nodiscard]] Strings titles() const {
    Strings oldest_first;
    for (const auto& commit : repo.log("main")) {
      if (!commit.parents.empty()) oldest_first.insert(oldest_first.begin(), commit.title());
    }
    return oldest_first;
  }

  std::set<Sha> passed;
};

}  // namespace mergebot::scenario
