#include "engine/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/context.hpp"
#include "engine/landing.hpp"
#include "engine/merging.hpp"
#include "store/audit.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// GitHub takes 65,536 characters, and the key needs room.
constexpr std::size_t longest_comment = 65000;

void post_comment_once(Context& context) {
  const auto& task = context.task;
  const auto key = fmt::format("<!-- mergebot:key={}-{} -->", task.created_at.time_since_epoch().count(), task.id);
  if (task.started) {
    const auto is_ours = [&](const Comment& comment) {
      return equals_ignoring_case(comment.author, context.bot().login) && contains(comment.body, key);
    };
    if (std::ranges::any_of(context.project().comments(task.number), is_ours)) return;
  } else {
    context.write([&](const Transaction& tx) { store::mark_started(tx.db, task); });
  }
  const auto& body = task.fields.at("body");
  const bool links = body.starts_with("### Merge ") || body.starts_with("### Status");
  context.project().post_comment(task.number,
                                 fmt::format("{}{}\n\n{}", body, links ? context.page_link(task.number) : "", key));
}

void add_labels_now(Context& context) {
  const auto names = split_lines(context.task.fields.at("names"));
  context.project().add_labels(context.task.number, Strings(names.begin(), names.end()));
}

void remove_label_now(Context& context) {
  context.project().remove_label(context.task.number, context.task.fields.at("name"));
}

void thumbs_up_now(Context& context) { context.project().thumbs_up(std::stoll(context.task.fields.at("comment"))); }

void close_pull_now(Context& context) { context.project().edit_pull(context.task.number, {.open = false}); }

/// Telling of a landing or a revert is part of it, and so may draw on the allowance that is kept for those.
template <void (*perform)(Context&)>
void perform_effect(Context& context) {
  const auto merge = merge_of(context, context.task.number);
  if (merge && (merge->phase == Phase::merged || merge->phase == Phase::reverted))
    context.set_urgency(forge::Urgency::landing);
  perform(context);
}

template <void (*perform)(Context&)>
constexpr TaskKind outbox_kind(std::string_view name) {
  return {.name = name, .lane = outbox_lane, .ordered = true, .writes = true, .run = perform_effect<perform>};
}

struct Emitter {
  const Transaction& tx;
  int number;

  void operator()(const PostComment& effect) const {
    tx.schedule(post_comment_task, number, {{"body", shorten(effect.body, longest_comment)}});
  }
  void operator()(const AddLabels& effect) const {
    tx.schedule(add_labels_task, number, {{"names", join(effect.names, "\n")}});
  }
  void operator()(const RemoveLabel& effect) const { tx.schedule(remove_label_task, number, {{"name", effect.name}}); }
  void operator()(const ThumbsUp& effect) const {
    tx.schedule(thumbs_up_task, number, {{"comment", std::to_string(effect.comment)}});
  }
  void operator()(const ClosePull& /*effect*/) const { tx.schedule(close_pull_task, number); }
  void operator()(const Audit& effect) const {
    store::add_audit(
        tx.db, tx.repo,
        {.time = tx.now, .actor = effect.actor, .action = effect.action, .pull = number, .detail = effect.detail});
  }
  void operator()(const WakeAt& effect) const { tx.schedule(advance_task, number, {}, effect.time); }
  void operator()(const Recheck& /*effect*/) const { tx.schedule(recheck_task, number); }
  void operator()(const TryLanding& /*effect*/) const {
    tx.schedule(land_task, number, {{"branch", store::merge_of(tx.db, tx.repo, number).value().target}});
  }
};

}  // namespace

const TaskKind post_comment_task = outbox_kind<post_comment_once>("post_comment");
const TaskKind add_labels_task = outbox_kind<add_labels_now>("add_labels");
const TaskKind remove_label_task = outbox_kind<remove_label_now>("remove_label");
const TaskKind thumbs_up_task = outbox_kind<thumbs_up_now>("thumbs_up");
const TaskKind close_pull_task = outbox_kind<close_pull_now>("close_pull");

void emit(const Transaction& tx, int number, const Effects& effects) {
  for (const auto& effect : effects) std::visit(Emitter{tx, number}, effect);
}

}  // namespace mergebot::engine
