#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "forge/forge.hpp"
#include "store/db.hpp"

namespace mergebot::engine {

class Context;

// Tasks of one lane run one at a time. There is a lane of each kind for every number (0 included), except that there
// is a branch lane for every value of the field "branch".
constexpr std::string_view pull_lane = "pull";      // decisions about one PR or issue
constexpr std::string_view outbox_lane = "outbox";  // what is written on it
constexpr std::string_view branch_lane = "branch";  // whatever moves the branch

/// A kind of durable work. Every kind belongs to a Feature.
///
/// `run` can be cut short anywhere and run again, so what it does outside the database must be safe to repeat. If it
/// throws TransientError it is tried again, for ever. Any other exception ends the task, through `give_up`.
struct TaskKind {
  std::string_view name;  // stored, so it never changes
  std::string_view lane;
  bool ordered = false;  // see store::Task
  bool writes = false;   // to the forge: such a task is held while the bot only observes
  forge::Urgency urgency = forge::Urgency::normal;
  void (*run)(Context&) = nullptr;
  void (*give_up)(Context&, const std::string& error) = nullptr;
};

/// A write transaction about one repository. State, and the work that follows from it, are saved together.
struct Transaction {
  store::Db& db;
  store::RepoId repo;
  Instant now;
  std::string_view delivery = {};  // the webhook that led to it, if one did

  void schedule(const TaskKind& kind, int number = 0, const store::Fields& fields = {},
                std::optional<Instant> due = std::nullopt) const;
  /// Cheaper, but a task that is running is not run again: so only for one that does all its work in `finish`.
  void schedule_if_absent(const TaskKind& kind, const store::Fields& fields, Instant due) const;
  [[nodiscard]] bool has_scheduled(const TaskKind& ordered_kind, int number) const;
};

}  // namespace mergebot::engine
