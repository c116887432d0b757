#pragma once

#include <optional>

#include "base/text.hpp"
#include "core/commands/command.hpp"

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

  bool operator==(const MergeOptions&) const = default;
};

enum class Readiness { ready, waiting, blocked };

}  // namespace mergebot
