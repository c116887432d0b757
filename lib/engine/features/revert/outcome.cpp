#include "engine/features/revert/outcome.hpp"

#include <fmt/core.h>

#include <string>
#include <vector>

#include "engine/facts/landed.hpp"
#include "engine/landing/base_branch.hpp"
#include "engine/repo/outbox.hpp"
#include "store/proposals.hpp"

namespace mergebot::engine {
namespace {

/// Reopens a reverted PR if the forge allows it, and tells its author. It is in the outbox, so that it comes after the
/// closing that the landing asked for.
struct ReopenReverted {
  static constexpr Kind kind{.name = "reopen_reverted",
                             .lane = outbox_lane,
                             .ordered = true,
                             .thread = state_thread,
                             .writes = true,
                             .urgency = forge::Urgency::landing};
  int number = 0;
  std::string news;
  std::string branch;
  Sha commit;

  void fields(auto& each) {
    each("news", news);
    each("branch", branch);
    each("commit", commit);
  }
};

Step tell_of_revert(const ReopenReverted& task, Run& run, const std::string& sequel) {
  return run.done([&](const Transaction& tx) { emit(tx, task.number, {PostComment{task.news + "\n\n" + sequel}}); });
}

Step reopen_reverted(const BranchPorts& ports, const ReopenReverted& task, Run& run) {
  const auto pull = ports.pulls.pull(task.number);
  if (pull.merged) return tell_of_revert(task, run, revert_text::stays_merged(task.branch, task.commit));
  if (!pull.open) ports.pulls.edit_pull(pull.number, {.open = true});
  return tell_of_revert(task, run, revert_text::reopened(ports.repo.handle()));
}

Step explain_why_closed(const BranchPorts& /*ports*/, const ReopenReverted& task, Run& run, const std::string& error) {
  return tell_of_revert(task, run, revert_text::stays_closed(error, task.branch, task.commit));
}

Step settle_and_follow(const BranchPorts& ports, const FollowRevertPull& task, Run& run) {
  settle_doubts(ports.landing, task.branch);
  if (task.number != 0) follow_revert_pull(ports, task.number);
  return run.done();
}

}  // namespace

Duties<BranchPorts> revert_outcome_duties() {
  return {{settle_and_follow}, {reopen_reverted, {.give_up = explain_why_closed}}};
}

void follow_revert_pull(const BranchPorts& ports, int number) {
  auto reverts = ports.repo.read([&](store::Db& db) {
    const auto proposal = store::proposal_numbered(db, ports.repo.id, number);
    return proposal ? store::proposed_reverts(db, ports.repo.id, proposal->id) : std::vector<store::Revert>();
  });
  if (reverts.empty()) return;
  const auto landing = find_landing(ports.repo, ports.pulls.pull(number));
  if (!landing || !landing->revert_commit.empty()) return;
  const auto undone =
      ports.repo.read([&](store::Db& db) { return store::landing_with_id(db, reverts.front().landing); });
  if (landing->branch != undone.value().branch) return;
  ports.repo.write([&](const Transaction& tx) {
    for (auto& revert : reverts) {
      revert.commit = landing->commit;
      confirm_revert(ports.repo, tx, revert);
    }
  });
}

void tell_reverts(const Transaction& tx, const RevertConfirmed& news) {
  const auto& [revert, landing] = news;
  const int number = landing.pull.number;
  const auto what = fmt::format("{} on {} by {}", landing.commit, landing.branch, revert.commit);
  emit(tx, number,
       {Audit{revert.order.requester, "reverted", revert_text::audit_detail(revert.order, what)},
        AddLabels{{std::string(reverted_label)}}, RemoveLabel{std::string(merged_label)}});
  tx.schedule(ReopenReverted{number,
                             revert_text::done(revert.order, number, landing.author, landing.branch, revert.commit),
                             landing.branch, revert.commit});
}

void look_at_revert_pull(const Transaction& tx, int number) {
  const auto proposal = store::proposal_numbered(tx.db, tx.repo, number);
  if (!proposal || store::proposed_reverts(tx.db, tx.repo, proposal->id).empty()) return;
  tx.schedule(FollowRevertPull{number, proposal->base});
}

}  // namespace mergebot::engine
