#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace mergebot {

using Duration = std::chrono::milliseconds;
using Instant = std::chrono::sys_time<Duration>;

/// "2026-01-31T09:30:00Z"; fractions of a second are dropped.
[[nodiscard]] std::string format_time(Instant time);

/// Reads RFC 3339, with or without a fraction or an offset.
[[nodiscard]] std::optional<Instant> parse_time(std::string_view text);

/// In the largest unit that is exact: "90s", "6h".
[[nodiscard]] std::string format_duration(Duration duration);

/// A number and one of ms, s, m, h, d. At most ten years.
[[nodiscard]] std::optional<Duration> parse_duration(std::string_view text);

}  // namespace mergebot
