#include "engine/repo/merges.hpp"

#include "base/markdown.hpp"
#include "engine/repo/outbox.hpp"
#include "store/merges.hpp"
#include "store/pulls.hpp"
#include "store/queues.hpp"

namespace mergebot::engine {

std::optional<Merge> merge_of(const Repo& repo, int pull) { return repo.query(store::merge_of, pull); }

Circumstances circumstances_of(const Repo& repo, const Transaction& tx, int pull) {
  return {tx.now, repo.settings().merge, repo.handle(), repo.settings().queue.enabled,
          store::queue_place(tx.db, tx.repo, pull)};
}

Decision transition(const Repo& repo, const Transaction& tx, int pull, const MergeEvent& event) {
  const auto current = store::merge_of(tx.db, tx.repo, pull);
  auto told = event;
  if (auto* landed = std::get_if<Landed>(&told); landed != nullptr && landed->asked_on != pull)
    landed->above = store::merge_of(tx.db, tx.repo, landed->asked_on);
  auto decision = decide(current, told, circumstances_of(repo, tx, pull));
  if (decision.merge == current) return decision;
  store::save_merge(tx.db, tx.repo, pull, *decision.merge);
  tx.announce(MergeChanged{pull, current, *decision.merge});
  return decision;
}

Decision apply_event(const Repo& repo, const Transaction& tx, int pull, const MergeEvent& event) {
  auto decision = transition(repo, tx, pull, event);
  emit(tx, pull, decision.effects);
  return decision;
}

std::string could_not_go_on(const std::string& error) {
  return fmt::format("The bot could not go on: {}\n\nIf this happens again, show it to the bot's admins.",
                     markdown::code(error, 1000));
}

void break_merge(const Repo& repo, const Transaction& tx, int pull, const std::string& why) {
  if (const auto merge = store::merge_of(tx.db, tx.repo, pull))
    apply_event(repo, tx, pull, MergeBroke{merge->serial, why});
}

void reconsider(const Transaction& tx, int pull) {
  store::revise_pull(tx.db, tx.repo, pull);
  tx.announce(Revised{pull});
}

void reconsider_all(const Transaction& tx) {
  store::revise_repo(tx.db, tx.repo);
  tx.announce(Revised{});
}

}  // namespace mergebot::engine
