#pragma once

#include <optional>
#include <string>

#include "base/text.hpp"
#include "base/time.hpp"
#include "core/model/merge_mode.hpp"

namespace mergebot {

/// What made `merge.auto` start a merge.
struct AutoTrigger {
  std::string label;  // both are empty for an entry without one
  std::string giver;

  bool operator==(const AutoTrigger&) const = default;
};

/// How the merge was asked for.
struct MergeOptions {
  MergeMode mode = MergeMode::plain;
  Strings ignored;  // under ignore_current, from ignorable_failures()
  bool commenter_can_write = true;
  bool may_ignore_mandatory = true;
  bool when_ready = false;
  std::optional<AutoTrigger> automatic;
  std::optional<Instant> checks_aged_until;  // now, if there is none

  bool operator==(const MergeOptions&) const = default;
};

/// How `ignored` names a failure on a PR below the one that the merge was asked on.
[[nodiscard]] std::string named_on_pull(const std::string& name, int pull);
/// The options for that lower PR: it has only its own failures ignored.
[[nodiscard]] MergeOptions options_below(MergeOptions options, int pull);

enum class Readiness { ready, waiting, blocked };

}  // namespace mergebot
