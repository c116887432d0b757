#include "engine/labels/labels.hpp"

#include "core/gate/label_requirements.hpp"
#include "engine/labels/reminding.hpp"
#include "engine/labels/upkeep.hpp"
#include "engine/merge_commands.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

using forge::PullAction;

void note_labels_of_event(const Transaction& tx, int number, Strings labels, const std::string& changed) {
  if (!changed.empty()) labels.push_back(changed);
  store::note_labels_seen(tx.db, tx.repo, number, labels);
}

/// Hooks cannot see the settings, so it is the tasks that find out when there is nothing to do.
void hear_about_labels(const Transaction& tx, const forge::Event& event) {
  if (const auto* news = std::get_if<forge::PullChanged>(&event.what)) {
    const auto& pull = news->pull;
    if (news->label == merging_label) return;
    note_pull_for_labels(tx, pull);
    note_labels_of_event(tx, pull.number, pull.labels, news->label);
    if (news->action == PullAction::labeled) {
      store::note_labelling(tx.db, tx.repo, pull.number, pull.head, {news->label, event.sender});
    }
    if (news->action == PullAction::closed && pull.merged) tx.schedule(label_reminder_task, pull.number);
    tx.schedule(pull_labels_task, pull.number);
  } else if (const auto* review = std::get_if<forge::ReviewChanged>(&event.what)) {
    if (review->review.state != ReviewState::commented) tx.schedule(pull_labels_task, review->pull.number);
  } else if (const auto* changed = std::get_if<forge::IssueChanged>(&event.what)) {
    const auto& issue = changed->issue;
    if (issue.is_pull) return;
    store::note_label_subject(tx.db, tx.repo, issue.number, issue.open, tx.now);
    note_labels_of_event(tx, issue.number, issue.labels, changed->label);
    if (issue.open) tx.schedule(issue_labels_task, issue.number);
  }
}

void find_labels_of_pull(const Transaction& tx, const Pull& pull) {
  note_pull_for_labels(tx, pull);
  store::note_labels_seen(tx.db, tx.repo, pull.number, pull.labels);
  if (store::label_subject(tx.db, tx.repo, pull.number).value().settled_as != labelling_digest(pull)) {
    tx.schedule(pull_labels_task, pull.number);
  }
}

void remind_after_landing(const Context& /*context*/, const Transaction& tx, const store::Landing& landing) {
  tx.schedule(label_reminder_task, landing.pull.number, {{"landed_by", "bot"}});
}

/// Only for tags: new rules applied to every open PR at once would notify everybody and use up the allowance.
void revisit_ci_tags(const Transaction& tx) {
  for (const int pull : store::pulls_with_ci_tags(tx.db, tx.repo)) tx.schedule(pull_labels_task, pull);
}

}  // namespace

Feature labels_feature() {
  return {.tasks = {&pull_labels_task, &issue_labels_task, &label_reminder_task},
          .heard = hear_about_labels,
          .found_pull = find_labels_of_pull,
          .landed = remind_after_landing,
          .policy_changed = revisit_ci_tags};
}

void credit_label_command(const Context& context, const Invocation& invocation, const Strings& labels) {
  if (invocation.commenter.role < Role::write || labels_matching(context.settings().labels.ci_tags, labels).empty() ||
      !context.project().issue(context.task.number).is_pull) {
    return;
  }
  const auto pull = context.project().pull(context.task.number);
  if (!pull.open || outdated(context, invocation.remark, pull)) return;
  context.write(
      [&](const Transaction& tx) { credit_labels(tx, pull.number, pull.head, invocation.commenter.login, labels); });
}

void credit_labels(const Transaction& tx, int pull, const Sha& head, const std::string& login, const Strings& labels) {
  if (labels.empty()) return;
  store::note_label_subject(tx.db, tx.repo, pull, true, tx.now);
  for (const auto& label : labels) store::note_labelling(tx.db, tx.repo, pull, head, {label, login});
  // If the label was there already, no webhook will come.
  tx.schedule(pull_labels_task, pull);
}

}  // namespace mergebot::engine
