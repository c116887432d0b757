#include "engine/features/queue/view.hpp"

#include <algorithm>

#include "store/merges.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {
namespace {

std::string state_in_queue(const queue::Lineup& lineup, const queue::Entry& entry, int position) {
  if (!entry.place.held.empty()) return "held";
  std::string state = "waiting";
  for (const auto& [trial, members, steps] : lineup.candidates) {
    if (!std::ranges::binary_search(members, position)) continue;
    if (trial.result == queue::Result::passed) return "passed";
    state = "testing";
  }
  return state;
}

QueueView view_of_queue(store::Db& db, store::RepoId repo, const queue::Lineup& lineup) {
  QueueView view{lineup.queue.branch, lineup.queue.tip, lineup.queue.failure_rate, lineup.queue.run_time};
  const auto add = [&](const queue::Entry& entry) {
    const int position = static_cast<int>(view.entries.size()) + 1;
    const auto merge = store::merge_of(db, repo, entry.pull).value();
    view.entries.push_back({position, entry.pull, entry.pulls, merge.pulls.back().head, merge.requester, entry.priority,
                            entry.lanes, state_in_queue(lineup, entry, position), entry.place.held, entry.joined_at,
                            entry.place.expected_at});
  };
  std::ranges::for_each(lineup.entries, add);
  std::ranges::for_each(lineup.held, add);
  for (const auto& [trial, members, steps] : lineup.candidates) {
    view.candidates.push_back({trial.commit, trial.ci_branch, queue::pulls_of(steps), lineup.lanes_of(members),
                               trial.result, trial.failure, !trial.rerun_checks.empty(), trial.started_at});
  }
  return view;
}

}  // namespace

std::vector<QueueView> view_queues(store::Db& db, store::RepoId repo) {
  return mapped(store::busy_queues(db, repo),
                [&](const auto& branch) { return view_of_queue(db, repo, store::lineup_of(db, repo, branch)); });
}

}  // namespace mergebot::engine
