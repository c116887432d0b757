#include "engine/features/diagnosis/publishing.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "core/gate/freezes.hpp"
#include "engine/facts/investigation.hpp"
#include "engine/facts/reading.hpp"
#include "engine/features/diagnosis/report_task.hpp"
#include "engine/repo/merges.hpp"
#include "engine/repo/own_check.hpp"
#include "engine/repo/picture.hpp"
#include "store/ci_summaries.hpp"
#include "store/pulls.hpp"

namespace mergebot::engine {
namespace {

constexpr int green_checks_rechecked_a_round = 10;

bool is_green(const std::optional<store::PublishedCheck>& check) { return check && check->outcome == Outcome::success; }

/// The forge is asked only before the check turns green, since later PRs announce themselves.
std::set<int> open_pulls_with_head(const DiagnosisPorts& ports, const Sha& head) {
  if (!is_green(ports.repo.query(store::published_check_of_head, head))) {
    const auto listed = ports.pulls.pulls_of_commit(head);
    ports.repo.write([&](const Transaction& tx) {
      for (const auto& pull : listed) {
        if (pull.open && pull.head == head && !store::known_pull(tx.db, tx.repo, pull.number)) record_pull(tx, pull);
      }
    });
  }
  const auto known = ports.repo.query(store::open_pulls_at, head);
  return {known.begin(), known.end()};
}

/// When a verdict that is ready may stop being so with nobody doing anything.
std::optional<Instant> expiry_of(const Situation& situation, Instant now) {
  const auto& settings = situation.policy->settings.merge;
  auto first = calendar_freeze(settings.freezes, situation.target, now).changes_at;
  if (!settings.max_check_age) return first;
  for (const auto& layer : situation.layers) {
    for (const auto& check : layer.facts.checks) {
      const auto too_old_at = check.finished_at + *settings.max_check_age + std::chrono::seconds(1);
      if (too_old_at > now) first = std::min(too_old_at, first.value_or(too_old_at));
    }
  }
  return first;
}

Verdict verdict_of_the_others(const DiagnosisPorts& ports, const Pull& own) {
  Verdict together;
  for (const int number : open_pulls_with_head(ports, own.head)) {
    if (number == own.number) continue;
    auto situation = read_situation(ports, number);
    if (!situation.pull().open || situation.pull().head != own.head) continue;
    diagnose_in_line(ports, situation);
    for (auto blocker : verdict_in_force(ports.repo, situation).blockers) {
      blocker.cause = fmt::format("On #{}, which has the same head: {}", number, blocker.cause);
      together.blockers.push_back(std::move(blocker));
    }
  }
  return together;
}

}  // namespace

Verdict verdict_in_force(const Repo& repo, const Situation& situation) {
  const auto merge = merge_of(repo, situation.pull().number);
  const bool applies = merge && merge->active() && merge->pulls == situation.pinned();
  return judge(situation, applies ? merge->options_in_force() : MergeOptions{}, repo.now()).verdict;
}

std::optional<Instant> publish_for_head(const DiagnosisPorts& ports, const Situation& situation,
                                        const Verdict& verdict) {
  const auto& repo = ports.repo;
  const auto& pull = situation.pull();
  const auto turn = turn_to_publish(repo, pull.head);
  const bool ready = verdict.readiness() == Readiness::ready;
  const auto together = ready ? verdict_of_the_others(ports, pull) : verdict;
  const auto due = publish_verdict(repo, ports.ci, pull, together);
  const auto change = together.readiness() == Readiness::ready ? expiry_of(situation, repo.now()) : verdict.changes_at;
  return due && change ? std::min(due, change) : std::max(due, change);
}

void leave_former_head(const DiagnosisPorts& ports, int pull) {
  const auto& repo = ports.repo;
  const auto last = repo.query(store::published_check, pull);
  const auto known = last ? repo.query(store::known_pull, pull) : std::nullopt;
  if (!known || (known->open && known->head == last->head)) return;
  const auto turn = turn_to_publish(repo, last->head);
  const auto others = repo.query(store::open_pulls_at, last->head);
  if (others.empty() && is_green(repo.query(store::published_check_of_head, last->head))) {
    const auto merge = merge_of(repo, pull);
    const bool landed = !known->open && ((merge && merge->phase == Phase::merged) || ports.pulls.pull(pull).merged);
    if (!landed) withdraw_check(repo, ports.ci, pull, last->head);
  }
  repo.write([&](const Transaction& tx) {
    store::forget_published_check(tx.db, tx.repo, pull);
    for (const int other : others) schedule_ci_report(tx, other);
  });
}

forge::Urgency urgency_of_report(const Repo& repo, int pull) {
  const auto known = repo.settings().ci.publish_check ? repo.query(store::known_pull, pull) : std::nullopt;
  const bool green = known && is_green(repo.query(store::published_check_of_head, known->head));
  return green ? forge::Urgency::normal : forge::Urgency::cosmetic;
}

void report_if_published(const Transaction& tx, int pull) {
  if (store::published_check(tx.db, tx.repo, pull)) schedule_ci_report(tx, pull);
}

void recheck_green_checks(const Transaction& tx) {
  for (const int pull : store::take_green_checks(tx.db, tx.repo, green_checks_rechecked_a_round, tx.now)) {
    schedule_ci_report(tx, pull);
  }
}

}  // namespace mergebot::engine
