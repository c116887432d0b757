#include "engine/features/queue/building.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/errors.hpp"
#include "core/queue/ruling.hpp"
#include "core/queue/wording.hpp"
#include "engine/features/queue/sorting.hpp"
#include "engine/features/queue/tasks.hpp"
#include "engine/landing/commits.hpp"
#include "engine/repo/merges.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

using Steps = std::vector<queue::Step>;

/// The candidates of one plan. They share commits with one another, and with those that are running.
class CandidateBuilder {
 public:
  CandidateBuilder(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                   const std::set<int>& refuted)
      : ports_(ports), lanes_(lanes), lineup_(lineup), refuted_(refuted) {
    for (const auto& each : lineup.candidates) std::ranges::copy(each.steps, std::back_inserter(known_));
  }

  /// False if an entry does not fit.
  bool start(int last) {
    steps_.clear();
    tested_head_.clear();
    const auto members = queue::members_of(lineup_.line, last);
    if (!std::ranges::all_of(members, [&](int member) { return add(lineup_.entry(member), members.size() == 1); })) {
      return false;
    }
    auto& commit = steps_.back().commit;
    if (ports_.repo.query(store::has_trial, commit)) commit = write_unused(ports_, ports_.mirror.commit(commit));
    std::ranges::copy(steps_, std::back_inserter(known_));
    auto trial = new_trial(lineup_.queue.branch, queue::Purpose::candidate, commit, steps_, ports_.repo.now());
    trial.checked_on = lineup_.ground_of({.steps = steps_});
    if (!tested_head_.empty()) {
      trial.ci_branch.clear();
      trial.tested = tested_head_;
      trial.pushed = true;
      trial.result = queue::Result::passed;
    }
    ports_.repo.write([&](const Transaction& tx) { store::add_trial(tx.db, tx.repo, lineup_.queue.branch, trial); });
    return true;
  }

  [[nodiscard]] bool tip_moved() const { return tip_moved_; }

 private:
  [[nodiscard]] const Sha& top() const { return steps_.empty() ? lineup_.queue.tip : steps_.back().commit; }

  /// What git cannot build must not cost the PRs ahead of it their places.
  bool add(const queue::Entry& entry, bool alone) {
    try {
      return carry_over(entry) || build(entry, alone);
    } catch (const git::Failure& error) {
      ports_.repo.write(
          [&](const Transaction& tx) { end_entry(ports_.repo, tx, entry, could_not_go_on(error.what())); });
      return false;
    }
  }

  /// Takes its commits from another candidate, which asks the forge nothing. The landing checks them in any case.
  bool carry_over(const queue::Entry& entry) {
    const auto before = steps_.size();
    for (const int pull : entry.pulls) {
      const auto step = carried(entry, pull);
      if (!step) {
        steps_.resize(before);
        return false;
      }
      steps_.push_back(*step);
    }
    return true;
  }

  std::optional<queue::Step> carried(const queue::Entry& entry, int pull) {
    std::optional<queue::Step> step;
    for (const auto& known : known_) {
      if (known.entry == entry.pull && known.pull == pull && (!step || known.parent == top())) step = known;
    }
    if (!step || step->parent == top()) return step;
    auto commit = ports_.mirror.commit(step->commit);
    commit.tree = ports_.mirror.apply(step->parent, top(), step->commit).tree;
    if (commit.tree.empty()) return std::nullopt;
    commit.parents = {top()};
    return queue::Step{entry.pull, entry.serial, pull, top(), write_unused(ports_, commit)};
  }

  bool build(const queue::Entry& entry, bool alone) {
    auto situation = assess_entry(ports_, lineup_.queue, entry);
    if (situation && alone && !refuted_.contains(entry.pull) && head_needs_no_candidate(entry, *situation)) {
      situation = assess_entry(ports_, lineup_.queue, entry, Facts::fresh);
      if (situation && head_needs_no_candidate(entry, *situation)) tested_head_ = situation->pull().head;
    }
    if (!situation) return false;
    tip_moved_ = situation->target_tip != lineup_.queue.tip;
    if (tip_moved_) return false;

    const auto built = build_entry(ports_, entry, *situation, top());
    if (built.steps.empty()) {
      stand_aside(entry, built.conflicts);
      return false;
    }
    // If a PR ahead moves a file to another lane, an edit of it lands there.
    auto sorted = entry;
    sorted.pulls = queue::pulls_of(built.steps);
    sorted.lanes.add(lanes_.lanes_of(built.files));
    if (sorted != entry) {
      ports_.repo.write([&](const Transaction& tx) { store::save_sorting(tx.db, tx.repo, sorted); });
      return false;
    }
    std::ranges::copy(built.steps, std::back_inserter(steps_));
    return true;
  }

  /// Such a head has the very tree that its commit on the tip will have, and CI has tested that tree.
  [[nodiscard]] bool head_needs_no_candidate(const queue::Entry& entry, const Situation& situation) const {
    const auto& pull = situation.pull();
    const auto& settings = ports_.repo.settings();
    // Protection looks for its checks on the very commit that is pushed.
    const auto is_ci = [](const RequiredCheck& required) { return required.name != own_check_name; };
    if (settings.merge.method != MergeMethod::squash &&
        std::ranges::any_of(situation.own().facts.base_checks.required, is_ci))
      return false;
    // A PR's CI tests its merge with the base, which may have been another one then.
    return situation.layers.size() == 1 && pull.base == situation.target &&
           queue::stands_for_a_candidate(pull, situation.own().facts.checks,
                                         queue::checks_for(entry.lanes, settings.queue), settings) &&
           ports_.repo.query(store::base_changes, pull.number).empty() &&
           ports_.mirror.is_ancestor(lineup_.queue.tip, pull.head);
  }

  /// The entries ahead that change one of those paths, or all of them if none does.
  [[nodiscard]] std::vector<int> entries_in_the_way(const Strings& paths) const {
    std::vector<int> all;
    std::vector<int> touching;
    for (const auto& step : steps_) {
      const auto changed = paths_between(ports_.mirror, step.parent, step.commit);
      const bool touches = std::ranges::find_first_of(changed, paths) != changed.end();
      if (all.empty() || all.back() != step.entry) all.push_back(step.entry);
      if (touches && (touching.empty() || touching.back() != step.entry)) touching.push_back(step.entry);
    }
    return touching.empty() ? all : touching;
  }

  void stand_aside(const queue::Entry& entry, const Strings& conflicts) {
    const auto ahead = entries_in_the_way(conflicts);
    const auto why = conflicts.empty() ? queue::held_as_empty(ahead) : queue::held_by_conflict(ahead, conflicts);
    ports_.repo.write([&](const Transaction& tx) {
      if (ahead.empty()) return end_entry(ports_.repo, tx, entry, "It no longer applies to its base. Rebase it.");
      store::save_hold(tx.db, tx.repo, entry, queue::Hold{.why = why, .behind = ahead, .since = tx.now});
    });
  }

  const QueuePorts& ports_;
  const queue::LaneMap& lanes_;
  const queue::Lineup& lineup_;
  const std::set<int>& refuted_;
  Steps known_;
  Steps steps_;
  Sha tested_head_;
  bool tip_moved_ = false;
};

}  // namespace

Change change_on(const QueuePorts& ports, const Layer& layer, const Sha& parent) {
  auto placement = layer.change.placement;
  placement.onto = parent;
  if (layer.facts.pull.base == layer.facts.target) placement.base_tip = parent;
  return work_out_change(ports.mirror, placement);
}

Built build_entry(const QueuePorts& ports, const queue::Entry& entry, const Situation& situation, Sha parent) {
  std::vector<Sha> needed;
  for (const auto& layer : situation.layers) {
    needed.insert(needed.end(), {layer.change.placement.head, layer.change.placement.base_tip});
  }
  if (!ports.mirror.fetch(needed)) throw TransientError("a commit of the PR cannot be fetched yet");
  const auto options = merge_of(ports.repo, entry.pull).value_or(Merge{}).options;
  const auto approvers = judge(situation, options, ports.repo.now()).approvers;
  Built built;
  for (std::size_t i = 0; i < situation.layers.size(); ++i) {
    auto layer = situation.layers[i];
    layer.change = change_on(ports, layer, parent);
    if (layer.change.tree.empty() || layer.change.empty) return {.conflicts = layer.change.conflicts};
    auto commit = write_squashed(ports.landing, layer, approvers.at(i), parent, ports.repo.now());
    if (ports.repo.query(store::has_trial, commit)) commit = write_unused(ports, ports.mirror.commit(commit));
    built.steps.push_back({entry.pull, entry.serial, layer.facts.pull.number, std::exchange(parent, commit), commit});
    std::ranges::copy(layer.change.files, std::back_inserter(built.files));
  }
  return built;
}

Sha write_unused(const QueuePorts& ports, git::Commit commit) {
  for (commit.committer.time = ports.repo.now();; commit.committer.time += std::chrono::seconds(1)) {
    auto id = ports.mirror.write_commit(commit);
    if (!ports.repo.query(store::has_trial, id)) return id;
  }
}

queue::Trial new_trial(const std::string& branch, queue::Purpose purpose, const Sha& commit, Steps steps, Instant now) {
  queue::Trial trial{
      .commit = commit, .purpose = purpose, .steps = std::move(steps), .tested = commit, .started_at = now};
  trial.ci_branch = queue::candidate_branch(branch, trial);
  return trial;
}

bool start_candidates(const QueuePorts& ports, const queue::LaneMap& lanes, const queue::Lineup& lineup,
                      const queue::Positions& lasts, const std::set<int>& refuted) {
  CandidateBuilder builder(ports, lanes, lineup, refuted);
  for (const int last : lasts) {
    if (!builder.start(last)) break;
  }
  return !builder.tip_moved();
}

Strings paths_between(git::Mirror& mirror, const Sha& from, const Sha& to) {
  return mapped(mirror.changed_paths(from, to), &git::ChangedPath::path);
}

}  // namespace mergebot::engine
