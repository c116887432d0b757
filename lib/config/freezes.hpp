#pragma once

#include <string>

#include "config/yaml.hpp"
#include "core/model/settings.hpp"

/// Readers for the parts of an entry of `merge.freezes`.
namespace mergebot::config {

/// "Fri 16:00" or "2027-12-20 00:00".
[[nodiscard]] WallTime as_wall_time(const yaml::Node& node);
/// A name from the time zone database, such as "Europe/Berlin".
[[nodiscard]] std::string as_time_zone(const yaml::Node& node);
/// Refuses a window whose ends do not fit together.
void check_freeze(const FreezeWindow& freeze, const yaml::Node& node);

}  // namespace mergebot::config
