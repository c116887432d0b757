#include "engine/revert/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/markdown.hpp"
#include "engine/branches.hpp"
#include "engine/merging.hpp"
#include "engine/revert/landed.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

constexpr int most_later_commits_named = 20;
constexpr std::size_t most_conflicts_traced = 200;

struct Undoing {
  store::Landing landing;
  RevertedPull pull;
};

store::Landing record_outside_landing(const Context& context, store::Landing landing, const LandedChange& change) {
  if (change.is_merge) landing.method = MergeMethod::merge;
  if (change.commits.size() > 1) landing.method = MergeMethod::rebase;
  landing.former_tip = change.before;
  landing.time = std::min(context.mirror().commit(landing.commit).committer.time, context.now());
  context.write([&](const Transaction& tx) {
    const int number = landing.pull.number;
    landing.id = store::add_landing(tx.db, tx.repo, landing);
    // Without its effects, which would announce a landing that is old news. An active merge ends by itself.
    if (const auto merge = store::merge_of(tx.db, tx.repo, number); !merge || !merge->active()) {
      static_cast<void>(transition(context, tx, number, Landed{landing.pull, landing.branch, landing.commit}));
    }
  });
  return landing;
}

/// Newest first, which is the order in which they come off.
std::vector<store::Landing> landings_above(const Context& context, const store::Landing& lowest) {
  return context.read([&](store::Db& db) {
    std::vector<store::Landing> found{lowest};
    std::set<int> seen{lowest.pull.number};
    for (std::size_t i = 0; i < found.size(); ++i) {
      for (auto& upper : store::landings_stacked_on(db, context.repo.id, found[i].pull.number, lowest.branch)) {
        if (seen.insert(upper.pull.number).second) found.push_back(std::move(upper));
      }
    }
    found.erase(found.begin());
    std::ranges::sort(found, std::greater{}, &store::Landing::id);
    return found;
  });
}

/// The PRs, or failing that the commits, that have touched `files` since the landing.
Strings later_work_on(const Context& context, const store::Landing& landing, const Sha& tip, Strings files,
                      const std::vector<RevertedPull>& undone) {
  files.resize(std::min(files.size(), most_conflicts_traced));
  Strings names;
  for (const auto& commit : context.mirror().first_parents(landing.commit, tip, most_later_commits_named, files)) {
    const auto number = pull_that_brought(context, commit.id);
    if (number && std::ranges::find(undone, *number, &RevertedPull::number) != undone.end()) continue;
    auto name = number ? fmt::format("#{}", *number) : "commit " + commit.id;
    if (!includes(names, name)) names.push_back(std::move(name));
  }
  return names;
}

RevertPlan build_reverts(const Context& context, const store::Revert& pattern, const std::vector<Undoing>& undoings) {
  auto& mirror = context.mirror();
  const auto& order = pattern.order;
  const auto author = order.requester.empty() ? context.bot() : account_of(context, order.requester);
  RevertPlan plan{.landing = undoings.back().landing};
  auto parent = pattern.former_tip;
  for (const auto& [landing, pull] : undoings) {
    const auto undone = mirror.apply(landing.commit, parent, pull.change.before);
    if (undone.tree.empty()) {
      std::vector<RevertedPull> all;
      all.reserve(undoings.size());
      for (const auto& each : undoings) all.push_back(each.pull);
      const auto later = later_work_on(context, landing, pattern.former_tip, undone.conflicts, all);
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
                                  .committer = {context.bot().name, context.bot().email, pattern.time},
                                  .message = revert_text::commit_message(order, pull)});
    plan.pulls.push_back(pull);
    plan.reverts.push_back(pattern);
    plan.reverts.back().landing = landing.id;
    plan.reverts.back().commit = parent;
  }
  return plan;
}

}  // namespace

RevertPlan plan_revert(const Context& context, const RevertOrder& order, std::int64_t request, const Pull& pull,
                       const store::Landing& landing) {
  const auto tip = fetch_tip(context, landing.branch);
  if (!tip || !context.mirror().is_ancestor(landing.commit, *tip)) {
    return {.refusal =
                fmt::format("Nothing was reverted: this PR landed as {}, which is not on {}. That branch has been "
                            "rewritten or deleted since. If another commit holds the change now, revert it by hand.",
                            landing.commit, markdown::code(landing.branch))};
  }
  auto landings = landings_above(context, landing);
  std::erase_if(landings,
                [&](const store::Landing& upper) { return !context.mirror().is_ancestor(upper.commit, *tip); });
  landings.push_back(landing);
  std::vector<Undoing> undoings;
  for (const auto& each : landings) {
    const int number = each.pull.number;
    const auto subject = number == pull.number ? pull : context.project().pull(number);
    const auto change = find_landed_change(context, subject, each);
    if (!change) {
      return {.refusal = fmt::format("Nothing was reverted: GitHub says that #{} was merged as {}, but the bot cannot "
                                     "tell which commits there are that PR's alone. Undo them with `git revert`, and "
                                     "open a PR.",
                                     number, each.commit)};
    }
    undoings.push_back({each.id == 0 ? record_outside_landing(context, each, *change) : each,
                        {number, subject.title, context.pull_url(number), *change}});
  }
  return build_reverts(
      context,
      {.request = request, .order = order, .branch = landing.branch, .former_tip = *tip, .time = context.now()},
      undoings);
}

}  // namespace mergebot::engine
