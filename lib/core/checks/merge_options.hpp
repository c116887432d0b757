#pragma once

#include "base/text.hpp"
#include "core/commands/command.hpp"

namespace mergebot {

/// How the merge was asked for.
struct MergeOptions {
  MergeMode mode = MergeMode::plain;
  Strings ignored;  // under ignore_current, from ignorable_failures()
  bool commenter_can_write = true;
  bool may_ignore_mandatory = true;

  bool operator==(const MergeOptions&) const = default;
};

enum class Readiness { ready, waiting, blocked };

}  // namespace mergebot
