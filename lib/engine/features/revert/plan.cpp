#include "engine/features/revert/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "base/markdown.hpp"
#include "engine/facts/landed.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/remote.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_later_commits_named = 20;
constexpr std::size_t most_conflicts_traced = 200;

struct Undoing {
  store::Landing landing;
  RevertedPull pull;
};

store::Landing record_outside_landing(const BranchPorts& ports, store::Landing landing, const LandedChange& change) {
  if (change.is_merge) landing.method = MergeMethod::merge;
  if (change.commits.size() > 1) landing.method = MergeMethod::rebase;
  landing.former_tip = change.before;
  landing.time = std::min(ports.mirror.commit(landing.commit).committer.time, ports.repo.now());
  ports.repo.write([&](const Transaction& tx) {
    const int number = landing.pull.number;
    landing.id = store::add_landing(tx.db, tx.repo, landing);
    // Without its effects, which would announce a landing that is old news. An active merge ends by itself.
    if (const auto merge = store::merge_of(tx.db, tx.repo, number); !merge || !merge->active()) {
      static_cast<void>(transition(ports.repo, tx, number, Landed{landing.pull, landing.branch, landing.commit}));
    }
  });
  return landing;
}

/// Those that were stacked on `lower`, and were then given its base and merged on the forge.
std::vector<store::Landing> merged_from_branch_of(const BranchPorts& ports, const store::Landing& lower) {
  const auto pull = ports.pulls.pull(lower.pull.number);
  if (pull.from_fork || ports.repo.takes_merges(pull.head_branch)) return {};
  auto& mirror = ports.mirror;
  std::vector<store::Landing> found;
  for (const auto& [number, former_tip] : ports.repo.query(store::pulls_that_left, pull.head_branch)) {
    // Branch names are used again.
    if (!mirror.fetch({former_tip, lower.pull.head}) || !mirror.is_ancestor(former_tip, lower.pull.head)) continue;
    const auto upper = ports.pulls.pull(number);
    auto landing = find_landing(ports.repo, upper);
    if (upper.merged && landing && landing->revert_commit.empty() && landing->branch == lower.branch &&
        equals_ignoring_case(upper.author, pull.author) && mirror.fetch({landing->commit}) &&
        mirror.is_ancestor(lower.commit, landing->commit)) {
      found.push_back(*std::move(landing));
    }
  }
  return found;
}

/// Newest first, which is the order in which they come off.
std::vector<store::Landing> landings_above(const BranchPorts& ports, const store::Landing& lowest, const Sha& tip) {
  std::vector<store::Landing> found{lowest};
  std::set<int> seen{lowest.pull.number};
  for (std::size_t i = 0; i < found.size(); ++i) {
    auto uppers = ports.repo.query(store::landings_stacked_on, found[i].pull.number, lowest.branch);
    std::ranges::move(merged_from_branch_of(ports, found[i]), std::back_inserter(uppers));
    for (auto& upper : uppers) {
      if (seen.insert(upper.pull.number).second) found.push_back(std::move(upper));
    }
  }
  found.erase(found.begin());
  std::erase_if(found, [&](const store::Landing& upper) { return !ports.mirror.is_ancestor(upper.commit, tip); });
  const auto is_later = [&](const Sha& one, const Sha& other) {
    return one != other && ports.mirror.is_ancestor(other, one);
  };
  std::ranges::stable_sort(found, is_later, &store::Landing::commit);
  return found;
}

/// The PRs, or failing that the commits, that have touched `files` since the landing.
Strings later_work_on(const BranchPorts& ports, const store::Landing& landing, const Sha& tip, Strings files,
                      const std::vector<RevertedPull>& undone) {
  files.resize(std::min(files.size(), most_conflicts_traced));
  Strings names;
  for (const auto& commit : ports.mirror.first_parents(landing.commit, tip, most_later_commits_named, files)) {
    const auto number = pull_that_brought(ports, commit.id);
    if (number && std::ranges::find(undone, *number, &RevertedPull::number) != undone.end()) continue;
    auto name = number ? fmt::format("#{}", *number) : "commit " + commit.id;
    if (!includes(names, name)) names.push_back(std::move(name));
  }
  return names;
}

RevertPlan build_reverts(const BranchPorts& ports, const store::Revert& pattern, const std::vector<Undoing>& undoings) {
  auto& mirror = ports.mirror;
  const auto& order = pattern.order;
  const auto author = order.requester.empty() ? ports.repo.bot() : account_of(ports.members, order.requester);
  RevertPlan plan{.landing = undoings.back().landing};
  auto parent = pattern.former_tip;
  for (const auto& [landing, pull] : undoings) {
    const auto undone = mirror.apply(landing.commit, parent, pull.change.before);
    if (undone.tree.empty()) {
      const auto all = mapped(undoings, &Undoing::pull);
      const auto later = later_work_on(ports, landing, pattern.former_tip, undone.conflicts, all);
      return {.refusal =
                  fmt::format("{}\n\n{}", revert_text::conflict(landing.branch, pull.number, undone.conflicts, later),
                              revert_text::by_hand(landing.branch, all))};
    }
    if (undone.tree == mirror.commit(parent).tree) {
      if (pull.number != order.pull) continue;
      return {.refusal = fmt::format("Nothing was reverted, because that would change nothing: what this PR brought is "
                                     "already gone from {}. If the fault is still there, look for another cause.",
                                     markdown::code(landing.branch))};
    }
    parent = mirror.write_commit({.tree = undone.tree,
                                  .parents = {parent},
                                  .author = {author.name, author.email, pattern.time},
                                  .committer = ports.repo.signature(pattern.time),
                                  .message = revert_text::commit_message(order, pull)});
    plan.pulls.push_back(pull);
    plan.reverts.push_back(pattern);
    plan.reverts.back().landing = landing.id;
    plan.reverts.back().commit = parent;
  }
  return plan;
}

}  // namespace

RevertPlan plan_revert(const BranchPorts& ports, const RevertOrder& order, std::int64_t request, const Pull& pull,
                       const store::Landing& landing) {
  const auto tip = fetch_tip(ports.refs, ports.mirror, landing.branch);
  if (!tip || !ports.mirror.is_ancestor(landing.commit, *tip)) {
    return {.refusal =
                fmt::format("Nothing was reverted: this PR landed as {}, which is not on {}. That branch has been "
                            "rewritten or deleted since. If another commit holds the change now, revert it by hand.",
                            landing.commit, markdown::code(landing.branch))};
  }
  if (const auto revert = find_revert_by_hand(ports, pull, landing, *tip)) {
    return {.refusal = revert_text::done_by_hand(landing.branch, *revert, pull_that_brought(ports, *revert))};
  }
  auto landings = landings_above(ports, landing, *tip);
  landings.push_back(landing);
  std::vector<Undoing> undoings;
  for (const auto& each : landings) {
    const int number = each.pull.number;
    const auto subject = number == pull.number ? pull : ports.pulls.pull(number);
    const auto change = find_landed_change(ports, subject, each);
    if (!change) {
      return {.refusal = fmt::format("Nothing was reverted: #{} was merged as {}, but the bot cannot "
                                     "tell which commits there are that PR's alone. Undo them with `git revert`, and "
                                     "open a PR.",
                                     number, each.commit)};
    }
    undoings.push_back({each.id == 0 ? record_outside_landing(ports, each, *change) : each,
                        {number, subject.title, ports.repo.pull_url(number), *change}});
  }
  return build_reverts(
      ports,
      {.request = request, .order = order, .branch = landing.branch, .former_tip = *tip, .time = ports.repo.now()},
      undoings);
}

}  // namespace mergebot::engine
