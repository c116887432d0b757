#include "engine/landing/proposal_branch.hpp"

#include "engine/facts/landed.hpp"
#include "store/proposals.hpp"

namespace mergebot::engine {
namespace {

/// In the outbox, so that it comes after the closing that a landing asked for.
struct DeleteProposalBranch {
  static constexpr Kind kind{
      .name = "delete_proposal_branch", .lane = outbox_lane, .ordered = true, .thread = state_thread, .writes = true};
  int number = 0;
};

Step delete_proposal_branch(const LandingPorts& ports, const DeleteProposalBranch& task, Run& run) {
  const auto pull = ports.pulls.pull(task.number);
  const auto landing = find_landing(ports.repo, pull);
  if (pull.open || !landing || !landing->revert_commit.empty()) return run.done();
  // Deleting it would close the PRs that are based on it. The lease spares what was pushed after the landing.
  if (ports.refs.branch_tip(pull.head_branch) == landing->pull.head &&
      ports.pulls.open_pulls({.base = pull.head_branch}).empty()) {
    static_cast<void>(ports.mirror.push({{.ref = "refs/heads/" + pull.head_branch, .lease = landing->pull.head}}));
  }
  return run.done();
}

}  // namespace

Duties<LandingPorts> proposal_branch_duties() { return {{delete_proposal_branch}}; }

void look_at_proposal_branch(const Transaction& tx, int number) {
  if (store::proposal_numbered(tx.db, tx.repo, number)) tx.schedule(DeleteProposalBranch{number});
}

}  // namespace mergebot::engine
