#include "engine/revert/outcome.hpp"

#include <fmt/core.h>

#include <set>

#include "engine/branches.hpp"
#include "engine/merging.hpp"
#include "engine/outbox.hpp"
#include "engine/revert/landed.hpp"
#include "store/merges.hpp"
#include "store/proposals.hpp"

namespace mergebot::engine {
namespace {

/// No push is still on its way after this long.
constexpr Duration longest_doubt_of_a_revert = std::chrono::hours(1);

void tell_of_revert(Context& context, const std::string& sequel) {
  context.finish([&](const Transaction& tx) {
    emit(tx, context.task.number, {PostComment{fmt::format("{}\n\n{}", context.task.fields.at("news"), sequel)}});
  });
}

void reopen_reverted(Context& context) {
  const auto& fields = context.task.fields;
  const auto pull = context.project().pull(context.task.number);
  if (pull.merged) return tell_of_revert(context, revert_text::stays_merged(fields.at("branch"), fields.at("commit")));
  if (!pull.open) context.project().edit_pull(pull.number, {.open = true});
  tell_of_revert(context, revert_text::reopened(context.handle()));
}

void explain_why_closed(Context& context, const std::string& error) {
  const auto& fields = context.task.fields;
  tell_of_revert(context, revert_text::stays_closed(error, fields.at("branch"), fields.at("commit")));
}

void settle_reverts_and_follow(Context& context) {
  const auto& branch = context.task.fields.at("branch");
  settle_reverts(context, branch);
  if (context.task.number != 0) follow_revert_pull(context, context.task.number);
}

}  // namespace

const TaskKind settle_reverts_task{
    .name = "settle_reverts", .lane = branch_lane, .writes = true, .run = settle_reverts_and_follow};
// In the outbox, so that it comes after the closing that the landing asked for.
const TaskKind reopen_reverted_task{.name = "reopen_reverted",
                                    .lane = outbox_lane,
                                    .ordered = true,
                                    .writes = true,
                                    .urgency = forge::Urgency::landing,
                                    .run = reopen_reverted,
                                    .give_up = explain_why_closed};

void record_revert(const Context& context, const Transaction& tx, const store::Revert& revert) {
  if (!store::mark_reverted(tx.db, revert.landing, revert.commit, tx.now)) return;
  store::confirm_revert(tx.db, revert);
  const auto landing = store::landing_with_id(tx.db, revert.landing).value();
  const int number = landing.pull.number;
  const auto what = fmt::format("{} on {} by {}", landing.commit, landing.branch, revert.commit);
  emit(tx, number,
       {Audit{revert.order.requester, "reverted", revert_text::audit_detail(revert.order, what)},
        AddLabels{{std::string(reverted_label)}}, RemoveLabel{std::string(merged_label)}});
  tx.schedule(reopen_reverted_task, number,
              {{"news", revert_text::done(revert.order, number, landing.author, landing.branch, revert.commit)},
               {"branch", landing.branch},
               {"commit", revert.commit}});
  // A merge that was asked for before the revert, here or higher in the stack, would bring the change back.
  for (const int asked_on : store::merges_with_pull(tx.db, tx.repo, number)) {
    apply_event(context, tx, asked_on,
                MergeBroke{store::merge_of(tx.db, tx.repo, asked_on).value().serial,
                           fmt::format("#{} was reverted after this merge was asked for.", number)});
  }
  apply_event(context, tx, number, LandingReverted{});
  reconsider(tx, number);
  tx.schedule(sync_branch_task, 0, {{"branch", landing.branch}});
}

void settle_reverts(const Context& context, const std::string& branch) {
  auto doubts = context.read([&](store::Db& db) { return store::reverts_in_doubt(db, context.repo.id); });
  std::erase_if(doubts, [&](const store::Revert& revert) { return revert.branch != branch; });
  if (doubts.empty()) return;
  const auto tip = fetch_tip(context, branch);
  std::set<std::int64_t> arrived;
  for (const auto& revert : doubts) {
    if (tip && context.mirror().is_ancestor(revert.commit, *tip)) arrived.insert(revert.id);
  }
  context.write([&](const Transaction& tx) {
    for (const auto& revert : doubts) {
      if (arrived.contains(revert.id)) {
        record_revert(context, tx, revert);
      } else if (tip != revert.former_tip || tx.now - revert.time > longest_doubt_of_a_revert) {
        // The push was a fast-forward from the former tip, so it cannot succeed once the branch has moved.
        store::forget_revert(tx.db, revert.id);
      }
    }
  });
}

void follow_revert_pull(const Context& context, int number) {
  auto reverts = context.read([&](store::Db& db) {
    const auto proposal = store::proposal_numbered(db, context.repo.id, number);
    return proposal ? store::proposed_reverts(db, context.repo.id, proposal->id) : std::vector<store::Revert>();
  });
  if (reverts.empty()) return;
  const auto landing = find_landing(context, context.project().pull(number));
  if (!landing || landing->branch != reverts.front().branch || !landing->revert_commit.empty()) return;
  context.write([&](const Transaction& tx) {
    for (auto& revert : reverts) {
      revert.commit = landing->commit;
      record_revert(context, tx, revert);
    }
  });
}

}  // namespace mergebot::engine
