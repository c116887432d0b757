#include "core/diagnosis/flakiness.hpp"

#include <algorithm>
#include <span>
#include <utility>

namespace mergebot {
namespace {

using ResultsOfCommit = std::span<const TrunkResult>;

std::vector<ResultsOfCommit> commit_by_commit(const JobHistory& history) {
  std::vector<ResultsOfCommit> commits;
  for (auto first = history.begin(); first != history.end();) {
    const auto last =
        std::find_if(first, history.end(), [&](const TrunkResult& each) { return each.position != first->position; });
    commits.emplace_back(first, last);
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

bool any_within(const std::set<std::int64_t>& positions, std::int64_t after, std::int64_t last) {
  const auto next = positions.upper_bound(after);
  return next != positions.end() && *next <= last;
}

/// The times that one failure went away by itself.
class FlakeRecord {
 public:
  FlakeRecord(const std::string& signature, const std::vector<ResultsOfCommit>& commits, const TrunkReverts& reverts)
      : test_{.signature = signature} {
    for (const auto& results : commits) take(results, reverts);
  }

  /// Without evidence if it is not flaky.
  [[nodiscard]] FlakyTest test() && {
    if (test_.evidence.empty() && episodes_.size() >= 2) test_.evidence.assign(episodes_.end() - 2, episodes_.end());
    return std::move(test_);
  }

 private:
  void take(ResultsOfCommit results, const TrunkReverts& reverts) {
    bool failed_here = false;
    for (std::size_t i = 0; i < results.size(); ++i) {
      const auto& result = results[i];
      if (!failed(result.check) || !result.failures || !includes(result.failures->signatures, test_.signature))
        continue;
      if (shard_succeeded(results.subspan(i + 1), result.check.name)) {
        test_.evidence = {{result.commit, result.commit}};
        count(result);
      } else {
        episode_.push_back(&result);
        failed_here = true;
      }
    }
    const auto& here = results.front();
    if (failed_here || !ends_episode(results, (episode_.empty() ? here : *episode_.back()).check.name)) return;
    if (!episode_.empty() && !is_breakage(here.position, reverts)) {
      episodes_.push_back({episode_.front()->commit, here.commit});
      count(*episode_.front());
    }
    episode_.clear();
    last_pass_ = here.position;
  }

  /// What fails again at the next try is broken, and so is what a revert has mended.
  [[nodiscard]] bool is_breakage(std::int64_t passed_at, const TrunkReverts& reverts) const {
    const auto& first = *episode_.front();
    const auto is_another_try = [&](const TrunkResult* later) {
      return later != &first && (later->position != first.position || later->check.name == first.check.name);
    };
    return std::ranges::any_of(episode_, is_another_try) ||
           any_within(reverts.reverted, last_pass_.value_or(first.position - 1), first.position) ||
           any_within(reverts.reverts, first.position, passed_at);
  }

  void count(const TrunkResult& flake) {
    ++test_.failures;
    if (flake.check.finished_at >= test_.last_failed_at) test_.last_url = flake.check.url;
    test_.last_failed_at = std::max(test_.last_failed_at, flake.check.finished_at);
    test_.is_test = includes(flake.failures->tests, test_.signature);
  }

  FlakyTest test_;
  std::vector<Flake> episodes_;
  std::vector<const TrunkResult*> episode_;  // the failures since the last pass
  std::optional<std::int64_t> last_pass_;
};

}  // namespace

std::optional<std::vector<Flake>> flaky_evidence(const Strings& signatures, const JobHistory& history,
                                                 const TrunkReverts& reverts) {
  if (signatures.empty()) return std::nullopt;
  const auto commits = commit_by_commit(history);
  std::vector<Flake> evidence;
  for (const auto& signature : signatures) {
    const auto flakes = FlakeRecord(signature, commits, reverts).test().evidence;
    if (flakes.empty()) return std::nullopt;
    for (const auto& flake : flakes) {
      if (std::ranges::find(evidence, flake) == evidence.end()) evidence.push_back(flake);
    }
  }
  return evidence;
}

std::vector<FlakyTest> flaky_tests_in(const std::string& job, const JobHistory& history, const TrunkReverts& reverts) {
  std::set<std::string> failures;
  for (const auto& result : history) {
    if (!failed(result.check) || !result.failures) continue;
    const auto named = named_failures(*result.failures);
    failures.insert(named.begin(), named.end());
  }
  const auto commits = commit_by_commit(history);
  std::vector<FlakyTest> flaky;
  for (const auto& failure : failures) {
    auto test = FlakeRecord(failure, commits, reverts).test();
    test.job = job;
    if (!test.evidence.empty()) flaky.push_back(std::move(test));
  }
  return flaky;
}

}  // namespace mergebot
