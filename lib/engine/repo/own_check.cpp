#include "engine/repo/own_check.hpp"

#include <spdlog/spdlog.h>

#include "core/diagnosis/ci_comment.hpp"
#include "store/ci_summaries.hpp"

namespace mergebot::engine {
namespace {

forge::OwnCheck own_check_for(const Repo& repo, const Sha& head, const Verdict& verdict) {
  const std::string title(verdict_title(verdict));
  if (verdict.readiness() == Readiness::ready) {
    return {head, Outcome::success, title, "Nothing stands between this commit and landing."};
  }
  return {head, verdict.readiness() == Readiness::waiting ? Outcome::pending : Outcome::failure, title,
          describe_blockers(verdict.blockers, repo.handle())};
}

Turns::Turn turn_to_publish(const Repo& repo, int pull) { return repo.take_turn(fmt::format("check {}", pull)); }

std::optional<store::PublishedCheck> last_published(const Repo& repo, int pull) {
  return repo.query(store::published_check, pull);
}

void publish_own_check(const Repo& repo, forge::CiResults& ci, int pull, const forge::OwnCheck& check) {
  repo.write([&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull, std::nullopt); });
  store::PublishedCheck published{repo.now(), check.head, check.outcome, true, check.summary};
  try {
    ci.publish_check(check);
  } catch (const forge::Refused& refusal) {
    published.accepted = false;
    spdlog::warn("the check cannot be published: repo={} pull={} error={}", repo.remote.name, pull,
                 one_line(refusal.what()));
  }
  repo.write([&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull, published); });
}

}  // namespace

std::optional<Instant> publish_verdict(const Repo& repo, forge::CiResults& ci, const Pull& pull,
                                       const Verdict& verdict) {
  const auto turn = turn_to_publish(repo, pull.number);
  const auto check = own_check_for(repo, pull.head, verdict);
  if (const auto last = last_published(repo, pull.number);
      last && last->head == check.head && last->outcome == check.outcome) {
    if (last->accepted && last->summary == check.summary) return std::nullopt;
    const auto due = last->time + repo.settings().ci.comment_interval;
    if (due > repo.now()) return last->accepted ? std::optional(due) : std::nullopt;
  }
  publish_own_check(repo, ci, pull.number, check);
  return std::nullopt;
}

void publish_before_landing(const Repo& repo, forge::CiResults& ci, const Pull& pull, const Verdict& verdict) {
  if (!repo.settings().ci.publish_check) return;
  const auto turn = turn_to_publish(repo, pull.number);
  const auto last = last_published(repo, pull.number);
  if (last && last->accepted && last->head == pull.head && last->outcome == Outcome::success) return;
  publish_own_check(repo, ci, pull.number, own_check_for(repo, pull.head, verdict));
}

}  // namespace mergebot::engine
