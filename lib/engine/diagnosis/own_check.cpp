#include "engine/diagnosis/own_check.hpp"

#include <spdlog/spdlog.h>

#include "core/diagnosis/ci_comment.hpp"
#include "store/ci_summaries.hpp"

namespace mergebot::engine {
namespace {

forge::OwnCheck own_check_for(const Context& context, const Sha& head, const Verdict& verdict) {
  const std::string title(verdict_title(verdict));
  if (verdict.readiness() == Readiness::ready) {
    return {head, Outcome::success, title, "Nothing stands between this commit and landing."};
  }
  return {head, verdict.readiness() == Readiness::waiting ? Outcome::pending : Outcome::failure, title,
          describe_blockers(verdict.blockers, context.handle())};
}

Turns::Turn turn_to_publish(const Context& context, int pull) {
  return {context.services.turns, fmt::format("check {} {}", context.repo.id, pull)};
}

std::optional<store::PublishedCheck> last_published(const Context& context, int pull) {
  return context.read([&](store::Db& db) { return store::published_check(db, context.repo.id, pull); });
}

void publish_own_check(const Context& context, int pull, const forge::OwnCheck& check) {
  context.write([&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull, std::nullopt); });
  store::PublishedCheck published{context.now(), check.head, check.outcome, true, check.summary};
  try {
    context.project().publish_check(check);
  } catch (const forge::Refused& refusal) {
    published.accepted = false;
    spdlog::warn("the check cannot be published: repo={} pull={} error={}", context.repo.remote.name, pull,
                 one_line(refusal.what()));
  }
  context.write([&](const Transaction& tx) { store::save_published_check(tx.db, tx.repo, pull, published); });
}

}  // namespace

std::optional<Instant> publish_verdict(const Context& context, const Pull& pull, const Verdict& verdict) {
  const auto turn = turn_to_publish(context, pull.number);
  const auto check = own_check_for(context, pull.head, verdict);
  if (const auto last = last_published(context, pull.number);
      last && last->head == check.head && last->outcome == check.outcome) {
    if (last->accepted && last->summary == check.summary) return std::nullopt;
    const auto due = last->time + context.settings().ci.comment_interval;
    if (due > context.now()) return last->accepted ? std::optional(due) : std::nullopt;
  }
  publish_own_check(context, pull.number, check);
  return std::nullopt;
}

void publish_before_landing(const Context& context, const Pull& pull, const Verdict& verdict) {
  if (!context.settings().ci.publish_check) return;
  const auto turn = turn_to_publish(context, pull.number);
  const auto last = last_published(context, pull.number);
  if (last && last->accepted && last->head == pull.head && last->outcome == Outcome::success) return;
  publish_own_check(context, pull.number, own_check_for(context, pull.head, verdict));
}

}  // namespace mergebot::engine
