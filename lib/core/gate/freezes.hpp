#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/people.hpp"
#include "core/model/pull.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

constexpr std::string_view freeze_label = "ci: sev";

/// Whether an open issue freezes merges.
[[nodiscard]] bool freezes_merges(const Issue& issue, Role author_role);

/// Whether its labels or its words may make somebody think that it does.
[[nodiscard]] bool looks_like_a_freeze(const Issue& issue);

/// A comment for an issue that looks like a freeze and is not one, with all that it lacks.
[[nodiscard]] std::optional<std::string> why_no_freeze(const Issue& issue, Role author_role);

/// What `merge.freezes` says of one branch at one time.
struct CalendarFreeze {
  const FreezeWindow* window = nullptr;  // of those in force, the one that ends last
  std::optional<Instant> changes_at;     // when that ends or, without one, when the next begins
};

/// A window is widest where the clocks go back: from the first time that they show `from` to the last that they show
/// `to`. A time that they skip means the moment of the change.
[[nodiscard]] CalendarFreeze calendar_freeze(const std::vector<FreezeWindow>& windows, std::string_view branch,
                                             Instant now);

/// "Mon 2027-03-29 08:00 (Europe/Berlin)".
[[nodiscard]] std::string time_on_the_wall(Instant time, const std::string& zone);

}  // namespace mergebot
