#include "engine/trunk/stable_branch.hpp"

#include <fmt/core.h>

#include "base/errors.hpp"
#include "engine/branches.hpp"
#include "engine/outbox.hpp"
#include "engine/trunk/recording.hpp"
#include "store/trunk.hpp"
#include "store/trunk_actions.hpp"

namespace mergebot::engine {
namespace {

std::string why_stable_push_failed(git::PushStatus status) {
  switch (status) {
    case git::PushStatus::protected_branch: return "it is protected. Let the bot bypass the protection";
    case git::PushStatus::needs_workflows:
      return "the commits change workflow files. Give the App the Workflows permission";
    default: return "GitHub refused the push. Check that the bot may write to it";
  }
}

/// `words` are the remote's. They may name the commit, so they play no part in telling one refusal from another.
void note_stable_branch(Context& context, const store::StableBranch& branch, const std::string& words = {}) {
  context.finish([&](const Transaction& tx) {
    const auto before = store::stable_branch(tx.db, tx.repo);
    store::save_stable_branch(tx.db, tx.repo, branch);
    if (branch.refusal.empty() || (before.name == branch.name && before.refusal == branch.refusal)) return;
    const auto detail = fmt::format("{} cannot move: {}. {}", branch.name, branch.refusal, one_line(words));
    emit(tx, 0, {Audit{.action = "stable_branch_refused", .detail = std::string(trim(detail))}});
  });
}

void advance_stable_branch(Context& context) {
  const auto& name = context.task.fields.at("branch");
  if (context.settings().trunk.stable_branch != name) return;
  const auto green = context.read(
      [&](store::Db& db) { return store::newest_green_commit(db, context.repo.id, recent_trunk_commits); });
  const auto known = context.read([&](store::Db& db) { return store::stable_branch(db, context.repo.id); });
  if (!green || (known.name == name && known.commit == green->sha)) return;

  auto& mirror = context.mirror();
  const auto tip = fetch_tip(context, name);
  if (!mirror.fetch({green->sha})) return;
  if (tip && mirror.is_ancestor(green->sha, *tip)) return note_stable_branch(context, {name, *tip, ""});
  if (tip && !mirror.is_ancestor(*tip, green->sha)) {
    return note_stable_branch(
        context, {name, *tip, "it has commits that the default branch lacks. Delete it, or reset it by hand"});
  }

  // If either of these finds news, the history takes it in and asks for this task again.
  const auto default_tip = fetch_tip(context, context.repo.remote.default_branch);
  if (!default_tip || !mirror.is_ancestor(green->sha, *default_tip)) return;
  if (required_on_trunk(context, read_trunk_ci(context, green->sha)) != Outcome::success) return;

  const auto push = mirror.push({{.ref = "refs/heads/" + name, .target = green->sha}});
  if (push.status == git::PushStatus::moved) throw TransientError("the stable branch moved during the push");
  if (push.status == git::PushStatus::pushed) return note_stable_branch(context, {name, green->sha, ""});
  note_stable_branch(context, {name, tip.value_or(""), why_stable_push_failed(push.status)}, push.reason);
}

}  // namespace

const TaskKind advance_stable_branch_task{
    .name = "advance_stable_branch", .lane = branch_lane, .writes = true, .run = advance_stable_branch};

void schedule_stable_branch(const Context& context, const Transaction& tx) {
  const auto& name = context.settings().trunk.stable_branch;
  if (name && !context.observing()) tx.schedule(advance_stable_branch_task, 0, {{"branch", *name}});
}

}  // namespace mergebot::engine
