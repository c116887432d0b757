#include "engine/features/freezes/freezes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <variant>

#include "core/gate/freezes.hpp"
#include "engine/repo/outbox.hpp"
#include "engine/repo/picture.hpp"
#include "engine/repo/replies.hpp"
#include "store/freezes.hpp"

namespace mergebot::engine {
namespace {

/// A script opens an issue and labels it in two steps.
constexpr Duration time_to_label_an_issue = std::chrono::seconds(3);

struct ExplainFreeze {
  static constexpr Kind kind{.name = "explain_freeze", .lane = {"explain_freeze"}, .writes = true};
  int number = 0;
};

Step explain_freeze(const FreezePorts& ports, const ExplainFreeze& task, Run& run) {
  const auto issue = ports.issues.issue(task.number);
  if (ports.repo.is_bot(issue.author)) return run.done();
  const auto role = ports.members.role_of(issue.author);
  const auto text = why_no_freeze(issue, role);
  if (!text) return run.done();
  return run.done([&](const Transaction& tx) {
    if (!store::note_freeze_explanation(tx.db, tx.repo, task.number, *text)) return;
    answer(tx, {{.number = task.number}, {.login = issue.author, .role = role}, run}, {PostComment{*text}});
  });
}

struct AuditFreeze {
  static constexpr Kind kind{.name = "audit_freeze", .lane = {"audit_freeze"}};
  int number = 0;
  std::string actor;
  void fields(auto& each) { each("actor", actor); }
};

Step audit_freeze(const FreezePorts& ports, const AuditFreeze& task, Run& run) {
  const auto issues = ports.issues.open_issues(std::string(freeze_label));
  const auto issue = std::ranges::find(issues, task.number, &Issue::number);
  const bool freezes = issue != issues.end() && freezes_merges(*issue, ports.members.role_of(issue->author));
  return run.done([&](const Transaction& tx) {
    if (!store::note_freezing(tx.db, tx.repo, task.number, freezes)) return;
    emit(tx, 0, {Audit{task.actor, freezes ? "freeze_began" : "freeze_ended", fmt::format("issue #{}", task.number)}});
  });
}

}  // namespace

Duties<FreezePorts> freeze_duties() { return {{explain_freeze}, {audit_freeze}}; }

void tell_freezes(const Transaction& tx, const Heard& news) {
  const auto* change = std::get_if<forge::IssueChanged>(&news.event.what);
  if (change == nullptr) return;
  if (may_change_a_freeze(*change)) tx.schedule(AuditFreeze{change->issue.number, news.event.sender});
  // Taking a label off is how a freeze is lifted.
  if (change->action != forge::PullAction::unlabeled && looks_like_a_freeze(change->issue)) {
    tx.schedule(ExplainFreeze{change->issue.number}, tx.now + time_to_label_an_issue);
  }
}

}  // namespace mergebot::engine
