#pragma once

#include <vector>

#include "engine/context.hpp"
#include "store/landings.hpp"

namespace mergebot::engine {

/// One capability of the bot: its tasks, and what it does when something happens. Each lives in a folder of its own
/// and is listed in features.cpp. Hooks run inside a transaction, so they only write rows and schedule tasks.
struct Feature {
  std::vector<const TaskKind*> tasks;
  /// A webhook, once the local picture has taken it in.
  void (*heard)(const Transaction&, const forge::Event&) = nullptr;
  /// The catch-up found a change to a PR of which no webhook told.
  void (*found_pull)(const Transaction&, const Pull&) = nullptr;
  /// There is news of CI on this commit, from whatever source. This is the hot path.
  void (*ci_changed)(const Transaction&, const Sha& head) = nullptr;
  /// The branch's tip is in the mirror. It need not have moved.
  void (*branch_synced)(const Context&, const Transaction&, const std::string& branch, const Sha& tip) = nullptr;
  void (*landed)(const Context&, const Transaction&, const store::Landing&) = nullptr;
  /// A round of the catch-up has ended.
  void (*caught_up)(const Context&, const Transaction&) = nullptr;
  /// An admin has stored rules or settings.
  void (*policy_changed)(const Transaction&) = nullptr;
};

[[nodiscard]] const std::vector<Feature>& features();

template <typename Hook, typename... Arguments>
void tell_features(Hook Feature::*hook, const Arguments&... arguments) {
  for (const auto& feature : features()) {
    if (feature.*hook != nullptr) (feature.*hook)(arguments...);
  }
}

[[nodiscard]] const TaskKind* task_kind_named(std::string_view name);

}  // namespace mergebot::engine
