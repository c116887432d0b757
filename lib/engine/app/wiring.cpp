#include "engine/app/wiring.hpp"

#include <spdlog/spdlog.h>

#include <string>
#include <utility>
#include <variant>

#include "engine/app/routing.hpp"

namespace mergebot::engine {
namespace {

void note_merge(Metrics& metrics, const Transaction& tx, const MergeChanged& news) {
  const auto& [pull, before, merge] = news;
  if (before && before->phase == merge.phase && before->serial == merge.serial) return;
  spdlog::info("merge is {}: repo={} pull={}{}{}", name_of(merge.phase),
               one_line(store::repo(tx.db, tx.repo).remote.name), pull,
               tx.delivery.empty() ? "" : " delivery=", one_line(tx.delivery));
  const bool asked_for = !merge.requester.empty();  // a PR can land as part of another's stack
  if (!merge.active()) metrics.merge_ended(name_of(merge.phase), asked_for ? tx.now - merge.requested_at : Duration());
}

}  // namespace

Parts::Parts(store::Store& store, forge::Forge& remote, git::Mirrors& git, Clock& clock, Options chosen)
    : options(std::move(chosen)),
      forge(remote),
      mirrors(git),
      records{store, clock, [this](const Transaction& tx, const Event& event) {
                if (const auto* news = std::get_if<MergeChanged>(&event)) note_merge(metrics, tx, *news);
                if (const auto* pull = changed_pull(event); pull != nullptr && !pull->open)
                  situations.forget(tx.repo, pull->number);
                route(tx, event);
              }} {}

Repo Parts::open(store::RepoId repo, std::string delivery) {
  auto stored = records.store.read([&](store::Db& db) { return store::repo(db, repo); });
  auto policy = policies.as_of(stored);
  return {records, bot, std::move(stored), std::move(policy), std::move(delivery)};
}

}  // namespace mergebot::engine
