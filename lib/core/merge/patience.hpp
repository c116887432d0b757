#pragma once

#include <optional>
#include <string_view>

#include "core/merge/merge.hpp"

/// What a merge waits for, and for how long.
namespace mergebot {

[[nodiscard]] bool blocked_by(const Verdict& verdict, BlockerKind kind);

/// Whether a merge that is asked for in this way may start.
[[nodiscard]] bool may_start(const MergeOptions& options, const Verdict& verdict);
/// Whether it goes on, once it has started. A freeze that begins meanwhile only holds it.
[[nodiscard]] bool may_go_on(const MergeOptions& options, const Verdict& verdict);
/// Nothing but a pause or a freeze, which is the admins' doing, is in its way.
[[nodiscard]] bool only_held(const Verdict& verdict);

struct TimeLimit {
  std::string_view setting;
  Duration length{};
  Instant ends_at;
};

/// Of those that apply while the verdict is as it is, the one that ends first.
[[nodiscard]] std::optional<TimeLimit> time_limit(const Merge& merge, const Verdict& verdict,
                                                  const MergeSettings& settings);

}  // namespace mergebot
