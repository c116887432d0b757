#include "engine/features/labels/reminding.hpp"

#include "base/wildcard.hpp"
#include "core/labels/reminder.hpp"
#include "engine/repo/outbox.hpp"
#include "store/labels.hpp"

namespace mergebot::engine {
namespace {

/// A PR first seen when it is merged already gets a reminder only if it is younger than this.
constexpr Duration oldest_unseen_pull_reminded = std::chrono::days(30);

}  // namespace

Step remind_of_labels(const FactPorts& ports, const RemindOfLabels& task, Run& run) {
  const auto& settings = ports.repo.settings();
  if (ports.repo.observing() || (settings.labels.required.empty() && settings.labels.expected.empty()))
    return run.done();
  const auto pull = ports.pulls.pull(task.number);
  const bool has_landed = !task.landed_by.empty() || pull.base == ports.repo.remote.default_branch ||
                          matches_any(settings.merge.branches, pull.base);
  const auto reminder = label_reminder(pull, settings.labels, ports.repo.handle());
  if (!has_landed || !reminder) return run.done();
  return run.done([&](const Transaction& tx) {
    store::note_label_subject(tx.db, tx.repo, pull.number, pull.open, tx.now);
    if (store::mark_reminded(tx.db, tx.repo, pull.number)) emit(tx, pull.number, {PostComment{*reminder}});
  });
}

void note_pull_for_labels(const Transaction& tx, const Pull& pull) {
  const auto subject = store::label_subject(tx.db, tx.repo, pull.number);
  // A comment brings an old PR into view too, and is no reason for a reminder.
  const bool was_open = subject ? subject->open
                                : pull.created_at >= store::repo(tx.db, tx.repo).first_seen_at &&
                                      tx.now - pull.created_at < oldest_unseen_pull_reminded;
  store::note_label_subject(tx.db, tx.repo, pull.number, pull.open, tx.now);
  if (pull.merged && was_open) tx.schedule(RemindOfLabels{pull.number});
}

}  // namespace mergebot::engine
