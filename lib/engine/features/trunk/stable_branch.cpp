#include "engine/features/trunk/stable_branch.hpp"

#include <fmt/core.h>

#include "engine/features/trunk/recording.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/remote.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

std::string why_stable_push_failed(git::PushStatus status) {
  switch (status) {
    case git::PushStatus::protected_branch: return "it is protected. Let the bot bypass the protection";
    case git::PushStatus::needs_workflows:
      return "the commits change workflow files. Give the App the Workflows permission";
    default: return "the push was refused. Check that the bot may write to it";
  }
}

/// `words` are the remote's. They may name the commit, so they play no part in telling one refusal from another.
Step note_stable_branch(Run& run, const store::StableBranch& branch, const std::string& words = {}) {
  return run.done([&](const Transaction& tx) {
    const auto before = store::stable_branch(tx.db, tx.repo);
    store::save_stable_branch(tx.db, tx.repo, branch);
    if (branch.refusal.empty() || (before.name == branch.name && before.refusal == branch.refusal)) return;
    const auto detail = fmt::format("{} cannot move: {}. {}", branch.name, branch.refusal, one_line(words));
    emit(tx, 0, {Audit{.action = "stable_branch_refused", .detail = std::string(trim(detail))}});
  });
}

}  // namespace

Step advance_stable_branch(const TrunkPorts& ports, const AdvanceStableBranch& task, Run& run) {
  const auto& name = task.branch;
  if (ports.repo.settings().trunk.stable_branch != name) return run.done();
  const auto green = ports.repo.query(store::newest_green_commit, recent_trunk_commits);
  const auto known = ports.repo.query(store::stable_branch);
  if (!green || (known.name == name && known.commit == green->sha)) return run.done();

  auto& mirror = ports.mirror;
  const auto tip = fetch_tip(ports.refs, ports.mirror, name);
  if (!mirror.fetch({green->sha})) return run.done();
  if (tip && mirror.is_ancestor(green->sha, *tip)) return note_stable_branch(run, {name, *tip, ""});
  if (tip && !mirror.is_ancestor(*tip, green->sha)) {
    return note_stable_branch(
        run, {name, *tip, "it has commits that the default branch lacks. Delete it, or reset it by hand"});
  }

  // If either of these finds news, the history takes it in and asks for this task again.
  const auto default_tip = fetch_tip(ports.refs, ports.mirror, ports.repo.remote.default_branch);
  if (!default_tip || !mirror.is_ancestor(green->sha, *default_tip)) return run.done();
  if (required_on_trunk(ports, read_trunk_ci(ports, green->sha)) != Outcome::success) return run.done();

  const auto push = mirror.push({{.ref = "refs/heads/" + name, .target = green->sha}});
  if (push.status == git::PushStatus::moved) return run.wait_a_moment();
  if (push.status == git::PushStatus::pushed) return note_stable_branch(run, {name, green->sha, ""});
  return note_stable_branch(run, {name, tip.value_or(""), why_stable_push_failed(push.status)}, push.reason);
}

}  // namespace mergebot::engine
