#include "engine/branches.hpp"

#include <algorithm>

#include "base/errors.hpp"
#include "engine/features.hpp"
#include "engine/merging.hpp"
#include "engine/policy.hpp"

namespace mergebot::engine {
namespace {

/// No request to the forge is still on its way after this long.
constexpr Duration longest_doubt = std::chrono::hours(1);
/// GitHub ends a request after ten seconds, so this is generous, and yet people can wait for it.
constexpr Duration wait_for_another_try = std::chrono::minutes(3);

struct Finding {
  std::optional<store::Landing> landed;
  bool may_yet_land = false;
};

Finding look_at_branch(const Context& context, const store::Landing& landing, const std::optional<Sha>& tip) {
  if (tip && context.mirror().is_ancestor(landing.commit, *tip)) return {.landed = landing};
  // The push was a fast-forward from the former tip, so it cannot succeed once the branch has moved.
  return {.may_yet_land = tip == landing.former_tip};
}

Finding look_at_pull(const Context& context, const store::Landing& landing) {
  const auto pull = context.project().pull(landing.pull.number);
  if (pull.head != landing.pull.head) return {};
  // A closed PR can be reopened before the request arrives.
  if (!pull.merged) return {.may_yet_land = true};
  const auto tries =
      context.read([&](store::Db& db) { return store::landings_in_doubt_of(db, context.repo.id, pull.number); });
  const auto explains_it = std::ranges::find_if(tries, [&](const store::Landing& other) {
    return other.method != MergeMethod::push && other.branch == pull.base && other.pull.head == pull.head;
  });
  return {.landed = as_merged(explains_it == tries.end() ? landing : *explains_it, pull.base, pull.merge_commit)};
}

/// The forge merges a PR once, and of two pushes from one tip only one succeeds.
bool exclude_each_other(const store::Landing& one, const store::Landing& other) {
  const bool pushes = one.method == MergeMethod::push;
  return pushes == (other.method == MergeMethod::push) && (!pushes || one.branch == other.branch);
}

void sync_branch(Context& context) {
  const auto& branch = context.task.fields.at("branch");
  settle_doubts(context, branch);
  const auto tip = fetch_tip(context, branch);
  if (!tip) return;
  if (branch == context.repo.remote.default_branch) store_rules_file(context, *tip);
  context.finish([&](const Transaction& tx) { tell_features(&Feature::branch_synced, context, tx, branch, *tip); });
}

}  // namespace

const TaskKind sync_branch_task{.name = "sync_branch", .lane = branch_lane, .run = sync_branch};

std::optional<Sha> fetch_tip(const Context& context, const std::string& branch) {
  auto tip = context.project().branch_tip(branch);
  if (tip && !context.mirror().fetch({*tip})) throw TransientError("the branch's tip cannot be fetched yet");
  return tip;
}

std::int64_t record_try(const Transaction& tx, const store::Landing& landing) {
  for (const auto& doubt : store::landings_in_doubt_of(tx.db, tx.repo, landing.pull.number)) {
    if (!exclude_each_other(doubt, landing) && tx.now < doubt.time + wait_for_another_try) {
      throw TransientError("an earlier try to land may still arrive", doubt.time + wait_for_another_try);
    }
  }
  return store::add_landing(tx.db, tx.repo, landing);
}

void settle_doubts(const Context& context, const std::string& branch) {
  const auto doubts =
      context.read([&](store::Db& db) { return store::landings_in_doubt(db, context.repo.id, branch); });
  if (doubts.empty()) return;
  const auto tip = fetch_tip(context, branch);
  std::vector<Finding> findings;
  findings.reserve(doubts.size());
  for (const auto& landing : doubts) {
    findings.push_back(landing.method == MergeMethod::push ? look_at_branch(context, landing, tip)
                                                           : look_at_pull(context, landing));
  }
  context.write([&](const Transaction& tx) {
    for (std::size_t i = 0; i < doubts.size(); ++i) {
      if (const auto& landed = findings[i].landed) {
        confirm(context, tx, *landed);
      } else if (!findings[i].may_yet_land || tx.now - doubts[i].time > longest_doubt) {
        store::forget_landing(tx.db, doubts[i].id);
      }
    }
  });
}

void confirm(const Context& context, const Transaction& tx, const store::Landing& landing) {
  if (!store::confirm_landing(tx.db, landing, tx.now)) return;
  apply_event(
      context, tx, landing.pull.number,
      Landed{landing.pull, landing.branch, landing.commit, landing.method == MergeMethod::push, landing.asked_on});
  reconsider(tx, landing.pull.number);
  tell_features(&Feature::landed, context, tx, store::latest_landing(tx.db, tx.repo, landing.pull.number).value());
}

store::Landing as_merged(store::Landing landing, const std::string& base, const Sha& commit) {
  if (base != landing.branch) landing.former_tip.clear();
  landing.branch = base;
  landing.commit = commit;
  return landing;
}

}  // namespace mergebot::engine
