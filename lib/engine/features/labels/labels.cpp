#include "engine/features/labels/labels.hpp"

#include "core/commands/label_request.hpp"
#include "core/gate/label_requirements.hpp"
#include "engine/facts/outdated.hpp"
#include "engine/features/labels/reminding.hpp"
#include "engine/features/labels/upkeep.hpp"
#include "store/label_givers.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

using forge::PullAction;

void note_labels_of_event(const Transaction& tx, int number, Strings labels, const std::string& changed) {
  if (!changed.empty()) labels.push_back(changed);
  store::note_labels_seen(tx.db, tx.repo, number, labels);
}

/// Asks the forge what the head is only if that can matter.
void credit_label_command(const FactPorts& ports, const Invocation& invocation, const Strings& labels) {
  if (invocation.commenter.role < Role::write ||
      labels_matching(ports.repo.settings().labels.ci_tags, labels).empty() ||
      !ports.issues.issue(invocation.number()).is_pull) {
    return;
  }
  const auto pull = ports.pulls.pull(invocation.number());
  if (!pull.open || outdated(ports, invocation.remark, pull)) return;
  ports.repo.write([&](const Transaction& tx) {
    tell_labels(tx, LabelsVouched{pull.number, pull.head, invocation.commenter.login, labels});
  });
}

}  // namespace

Duties<FactPorts> label_duties() { return {{keep_up_pull}, {keep_up_issue}, {remind_of_labels}}; }

Step run_label(const FactPorts& ports, const Invocation& invocation, const LabelCommand& command) {
  const auto decision =
      decide_labels(command, ports.issues.labels(), invocation.commenter.role, ports.repo.settings().labels);
  ports.repo.write([&](const Transaction& tx) {
    for (const auto& label : decision.add) store::note_label_command(tx.db, tx.repo, invocation.remark, label, tx.now);
  });
  // Not through the outbox: the next line may be a merge that needs the label.
  if (!decision.add.empty()) ports.issues.add_labels(invocation.number(), decision.add);
  credit_label_command(ports, invocation, decision.add);
  return decision.reply.empty() ? invocation.run.done() : refuse(invocation, decision.reply);
}

/// Without the settings at hand, it is the tasks that find out when there is nothing to do.
void tell_labels(const Transaction& tx, const Heard& news) {
  const auto& event = news.event;
  if (const auto* change = std::get_if<forge::PullChanged>(&event.what)) {
    const auto& pull = change->pull;
    if (change->label == merging_label) return;
    note_pull_for_labels(tx, pull);
    note_labels_of_event(tx, pull.number, pull.labels, change->label);
    if (change->action == PullAction::labeled) {
      store::note_labelling(tx.db, tx.repo, pull.number, pull.head, {change->label, event.sender});
    }
    if (change->action == PullAction::closed && pull.merged) tx.schedule(RemindOfLabels{pull.number});
    tx.schedule(KeepUpPull{pull.number});
  } else if (const auto* review = std::get_if<forge::ReviewChanged>(&event.what)) {
    if (review->review.state != ReviewState::commented) tx.schedule(KeepUpPull{review->pull.number});
  } else if (const auto* changed = std::get_if<forge::IssueChanged>(&event.what)) {
    const auto& issue = changed->issue;
    if (issue.is_pull) return;
    store::note_label_subject(tx.db, tx.repo, issue.number, issue.open, tx.now);
    note_labels_of_event(tx, issue.number, issue.labels, changed->label);
    if (issue.open) tx.schedule(KeepUpIssue{issue.number});
  }
}

void tell_labels(const Transaction& tx, const PullFound& news) {
  const auto& pull = news.pull;
  note_pull_for_labels(tx, pull);
  store::note_labels_seen(tx.db, tx.repo, pull.number, pull.labels);
  if (store::label_subject(tx.db, tx.repo, pull.number).value().settled_as != labelling_digest(pull)) {
    tx.schedule(KeepUpPull{pull.number});
  }
}

void tell_labels(const Transaction& tx, const LandingConfirmed& news) {
  tx.schedule(RemindOfLabels{news.landing.pull.number, "bot"});
}

/// Only for tags: new rules applied to every open PR at once would notify everybody and use up the allowance.
void tell_labels(const Transaction& tx, const PolicyChanged& /*news*/) {
  for (const int pull : store::pulls_with_ci_tags(tx.db, tx.repo)) tx.schedule(KeepUpPull{pull});
}

void tell_labels(const Transaction& tx, const LabelsVouched& news) {
  const auto& [pull, head, login, labels] = news;
  if (labels.empty()) return;
  store::note_label_subject(tx.db, tx.repo, pull, true, tx.now);
  for (const auto& label : labels) store::note_labelling(tx.db, tx.repo, pull, head, {label, login});
  // If the label was there already, no webhook will come.
  tx.schedule(KeepUpPull{pull});
}

}  // namespace mergebot::engine
