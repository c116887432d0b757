#include "core/trunk/flakiness.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <utility>

namespace mergebot {
namespace {

using ResultsOfCommit = std::span<const TrunkResult>;

std::vector<ResultsOfCommit> commit_by_commit(const JobHistory& history, const std::set<Sha>& left_out) {
  std::vector<ResultsOfCommit> commits;
  for (auto first = history.begin(); first != history.end();) {
    const auto last =
        std::find_if(first, history.end(), [&](const TrunkResult& each) { return each.position != first->position; });
    if (!left_out.contains(first->commit)) commits.emplace_back(first, last);
    first = last;
  }
  return commits;
}

bool shard_succeeded(ResultsOfCommit results, const std::string& shard) {
  return std::ranges::any_of(results, [&](const TrunkResult& each) {
    return each.check.name == shard && each.check.outcome == Outcome::success;
  });
}

/// Tests move between shards from one commit to the next, so all shards must have passed.
bool ends_episode(ResultsOfCommit results, const std::string& failed_shard) {
  return shard_succeeded(results, failed_shard) &&
         std::ranges::all_of(results, [](const TrunkResult& each) { return !each.latest || passed(each.check); });
}

std::vector<Flake> flakes_of(const std::string& signature, const std::vector<ResultsOfCommit>& commits,
                             const std::set<Sha>& reverted = {}) {
  std::vector<Flake> episodes;
  bool had_a_culprit = false;
  const TrunkResult* last_failure = nullptr;
  for (const auto& results : commits) {
    bool failed_here = false;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto& result = results[i];
      if (!failed(result.check) || !result.failures || !includes(result.failures->signatures, signature)) continue;
      if (shard_succeeded(results.subspan(i + 1), result.check.name)) return {{result.commit, result.commit}};
      if (last_failure == nullptr) had_a_culprit = reverted.contains(result.commit);
      last_failure = &result;
      failed_here = true;
    }
    if (!failed_here && last_failure != nullptr && ends_episode(results, last_failure->check.name)) {
      if (!had_a_culprit) episodes.push_back({last_failure->commit, results.front().commit});
      last_failure = nullptr;
    }
  }
  if (episodes.size() < 2) return {};
  return {episodes.end() - 2, episodes.end()};
}

}  // namespace

std::optional<std::vector<Flake>> flaky_evidence(const Strings& signatures, const JobHistory& history,
                                                 const std::set<Sha>& left_out, const std::set<Sha>& reverted) {
  if (signatures.empty()) return std::nullopt;
  const auto commits = commit_by_commit(history, left_out);
  std::vector<Flake> evidence;
  for (const auto& signature : signatures) {
    const auto flakes = flakes_of(signature, commits, reverted);
    if (flakes.empty()) return std::nullopt;
    for (const auto& flake : flakes) {
      if (std::ranges::find(evidence, flake) == evidence.end()) evidence.push_back(flake);
    }
  }
  return evidence;
}

std::vector<FlakyTest> flaky_tests_in(const std::string& job, const JobHistory& history) {
  std::map<std::string, FlakyTest> failed_tests;
  for (const auto& result : history) {
    if (!failed(result.check) || !result.failures) continue;
    for (const auto& signature : result.failures->signatures) {
      auto& test = failed_tests.try_emplace(signature, FlakyTest{.job = job, .signature = signature}).first->second;
      ++test.failures;
      test.last_failed_at = std::max(test.last_failed_at, result.check.finished_at);
    }
  }
  const auto commits = commit_by_commit(history, {});
  std::vector<FlakyTest> flaky;
  for (auto& [signature, test] : failed_tests) {
    test.evidence = flakes_of(signature, commits);
    if (!test.evidence.empty()) flaky.push_back(std::move(test));
  }
  return flaky;
}

}  // namespace mergebot
