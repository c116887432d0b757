#include "engine/repo/own_check.hpp"

#include <spdlog/spdlog.h>

#include "core/diagnosis/ci_comment.hpp"
#include "store/ci_summaries.hpp"
#include "store/pulls.hpp"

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

void publish_own_check(const Repo& repo, forge::CiResults& ci, int pull, const forge::OwnCheck& check,
                       const std::optional<store::PublishedCheck>& last) {
  // Until the forge has answered, the check is on record as green if it may be, and as due to be published again.
  const bool was_green = last && last->outcome == Outcome::success;
  store::PublishedCheck published{Instant{}, check.head, was_green ? Outcome::success : check.outcome, false, ""};
  const auto save = [&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull, published); };
  repo.write(save);
  try {
    ci.publish_check(check);
    published = {repo.now(), check.head, check.outcome, true, check.summary};
  } catch (const forge::Refused& refusal) {
    published.time = repo.now();
    spdlog::warn("the check cannot be published: repo={} pull={} error={}", repo.remote.name, pull,
                 one_line(refusal.what()));
  }
  repo.write(save);
}

}  // namespace

Turns::Turn turn_to_publish(const Repo& repo, const Sha& head) { return repo.take_turn("check " + head); }

std::optional<Instant> publish_verdict(const Repo& repo, forge::CiResults& ci, const Pull& pull,
                                       const Verdict& verdict) {
  const auto check = own_check_for(repo, pull.head, verdict);
  const auto last = repo.query(store::published_check_of_head, pull.head);
  if (last && last->outcome == check.outcome) {
    if (const auto own = repo.query(store::published_check, pull.number); !own || own->head != pull.head) {
      repo.write([&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull.number, *last); });
    }
    if (last->accepted && last->summary == check.summary) return std::nullopt;
    const auto due = last->time + repo.settings().ci.comment_interval;
    if (due > repo.now()) return last->accepted ? std::optional(due) : std::nullopt;
  }
  publish_own_check(repo, ci, pull.number, check, last);
  return std::nullopt;
}

void withdraw_check(const Repo& repo, forge::CiResults& ci, int pull, const Sha& head) {
  publish_own_check(repo, ci, pull,
                    {head, Outcome::pending, "Not judged", "This commit is no longer the head of an open PR."},
                    repo.query(store::published_check_of_head, head));
}

void publish_before_landing(const Repo& repo, forge::CiResults& ci, const Pull& pull, const Verdict& verdict) {
  if (!repo.settings().ci.publish_check) return;
  const auto turn = turn_to_publish(repo, pull.head);
  const auto last = repo.query(store::published_check_of_head, pull.head);
  if (last && last->accepted && last->outcome == Outcome::success) return;
  if (repo.query(store::open_pulls_at, pull.head).size() > 1) return;
  publish_own_check(repo, ci, pull.number, own_check_for(repo, pull.head, verdict), last);
}

}  // namespace mergebot::engine
