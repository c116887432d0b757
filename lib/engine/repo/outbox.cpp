#include "engine/repo/outbox.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

#include "engine/repo/notices.hpp"
#include "store/audit.hpp"
#include "store/labels.hpp"
#include "store/landings.hpp"
#include "store/merges.hpp"

namespace mergebot::engine {
namespace {

/// GitHub takes 65,536 characters, and the key needs room.
constexpr std::size_t longest_comment = 65000;

constexpr Kind outbox_kind(std::string_view name, std::string_view thread) {
  return {.name = name, .lane = outbox_lane, .ordered = true, .thread = thread, .writes = true};
}

struct SendComment {
  static constexpr Kind kind = outbox_kind("post_comment", comments_thread);
  int number = 0;
  std::string body;
  void fields(auto& each) { each("body", body); }
};

struct SendLabels {
  static constexpr Kind kind = outbox_kind("add_labels", labels_thread);
  int number = 0;
  Strings names;
  void fields(auto& each) { each("names", names); }
};

struct SendLabelRemoval {
  static constexpr Kind kind = outbox_kind("remove_label", labels_thread);
  int number = 0;
  std::string name;
  void fields(auto& each) { each("name", name); }
};

struct SendThumbsUp {
  static constexpr Kind kind = outbox_kind("thumbs_up", "");
  int number = 0;
  std::int64_t comment = 0;
  void fields(auto& each) { each("comment", comment); }
};

struct SendClosing {
  static constexpr Kind kind = outbox_kind("close_pull", state_thread);
  int number = 0;
};

Step send_comment_once(const OutboxPorts& ports, const SendComment& task, Run& run) {
  const auto key = fmt::format("<!-- mergebot:key={}-{} -->", run.created_at().time_since_epoch().count(), run.id());
  if (run.started()) {
    const auto is_ours = [&](const Comment& comment) {
      return ports.repo.is_bot(comment.author) && contains(comment.body, key);
    };
    if (std::ranges::any_of(ports.issues.comments(task.number), is_ours)) return run.done();
  } else {
    ports.repo.write([&](const Transaction& tx) { run.mark_started(tx); });
  }
  const bool links = task.body.starts_with("### Merge ") || task.body.starts_with("### Status");
  ports.issues.post_comment(task.number,
                            fmt::format("{}{}\n\n{}", task.body, links ? ports.repo.page_link(task.number) : "", key));
  return run.done();
}

Step send_labels(const OutboxPorts& ports, const SendLabels& task, Run& run) {
  ports.issues.add_labels(task.number, task.names);
  return run.done();
}

Step send_label_removal(const OutboxPorts& ports, const SendLabelRemoval& task, Run& run) {
  ports.issues.remove_label(task.number, task.name);
  return run.done();
}

Step send_thumbs_up(const OutboxPorts& ports, const SendThumbsUp& task, Run& run) {
  ports.issues.thumbs_up(task.comment);
  return run.done();
}

Step send_closing(const OutboxPorts& ports, const SendClosing& task, Run& run) {
  ports.pulls.edit_pull(task.number, {.open = false});
  return run.done();
}

/// Telling of a landing or a revert is part of it, and so may draw on the allowance that is kept for those.
template <typename Task>
forge::Urgency urgency_of_effect(const Repo& repo, const Task& task) {
  const auto merge = repo.query(store::merge_of, task.number);
  const bool landed = merge && (merge->phase == Phase::merged || merge->phase == Phase::reverted);
  return landed ? forge::Urgency::landing : forge::Urgency::normal;
}

/// Every landing takes `Reverted` off, and few PRs ever had it. The reading before a landing notes it if it is there.
bool may_have_label(const Transaction& tx, int number, const std::string& name) {
  return name != reverted_label || store::last_reverted_at(tx.db, tx.repo, number).has_value() ||
         includes_ignoring_case(store::labels_seen(tx.db, tx.repo, number), name);
}

struct Emitter {
  const Transaction& tx;
  int number;

  void operator()(const PostComment& effect) const {
    tx.schedule(SendComment{number, shorten(effect.body, longest_comment)});
  }
  void operator()(const AddLabels& effect) const { tx.schedule(SendLabels{number, effect.names}); }
  void operator()(const RemoveLabel& effect) const {
    if (may_have_label(tx, number, effect.name)) tx.schedule(SendLabelRemoval{number, effect.name});
  }
  void operator()(const ThumbsUp& effect) const { tx.schedule(SendThumbsUp{number, effect.comment}); }
  void operator()(const ClosePull& /*effect*/) const { tx.schedule(SendClosing{number}); }
  void operator()(const Audit& effect) const {
    store::add_audit(tx.db, tx.repo,
                     {.time = tx.now,
                      .actor = effect.actor,
                      .action = effect.action,
                      .pull = number,
                      .detail = effect.detail,
                      .bypass = effect.bypass});
    raise_notices(tx, number, effect);
  }
  void operator()(const WakeAt& effect) const { tx.announce(JudgementWanted{.pull = number, .at = effect.time}); }
  void operator()(const Recheck& /*effect*/) const { tx.announce(JudgementWanted{.pull = number, .afresh = true}); }
  void operator()(const TryLanding& /*effect*/) const { tx.announce(LandingWanted{number}); }
};

}  // namespace

void emit(const Transaction& tx, int number, const Effects& effects) {
  for (const auto& effect : effects) std::visit(Emitter{tx, number}, effect);
}

void note_labels_to_remove(const Transaction& tx, const Pull& pull) {
  if (!pull.open || !includes_ignoring_case(pull.labels, reverted_label)) return;
  store::note_label_subject(tx.db, tx.repo, pull.number, true, tx.now);
  store::note_labels_seen(tx.db, tx.repo, pull.number, {std::string(reverted_label)});
}

bool is_being_closed(const Transaction& tx, int pull) { return tx.pending<SendClosing>(pull).has_value(); }

Duties<OutboxPorts> outbox_duties() {
  return {{send_comment_once, {.urgency = urgency_of_effect}},
          {send_labels, {.urgency = urgency_of_effect}},
          {send_label_removal, {.urgency = urgency_of_effect}},
          {send_thumbs_up},
          {send_closing, {.urgency = urgency_of_effect}}};
}

}  // namespace mergebot::engine
