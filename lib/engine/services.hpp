#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "engine/diagnosis/turns.hpp"
#include "engine/engine.hpp"
#include "engine/memo.hpp"
#include "engine/metrics.hpp"

namespace mergebot::engine {

struct ParsedPolicy;
struct RulesFile;
struct Situation;

/// What all tasks share.
class Services {
 public:
  Services(store::Store& database, forge::Forge& remote, git::Mirrors& git, Clock& time, Options chosen)
      : store(database), forge(remote), mirrors(git), clock(time), options(std::move(chosen)) {}

  /// The first call asks the forge.
  [[nodiscard]] const forge::Identity& identity();
  [[nodiscard]] Strings handles();
  /// Nothing until identity() has answered once.
  [[nodiscard]] std::optional<forge::Identity> known_identity();
  /// Never asks the forge, so it says yes until identity() has answered once.
  [[nodiscard]] bool may_serve(const forge::Repository& repository);

  store::Store& store;
  forge::Forge& forge;
  git::Mirrors& mirrors;
  Clock& clock;
  const Options options;

  Metrics metrics;
  /// Of the next rechecks of waiting merges, which all repositories share. Only for use in a write transaction.
  Instant rechecks_due_at;

  Memo<store::RepoId, ParsedPolicy> policies{1000};
  Memo<store::RepoId, RulesFile> rules_files{1000};
  Memo<std::pair<store::RepoId, int>, Situation> situations{12000};
  Turns turns;

 private:
  std::mutex identity_mutex_;
  std::optional<forge::Identity> identity_;
};

}  // namespace mergebot::engine
