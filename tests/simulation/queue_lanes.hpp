#pragma once

#include <string_view>

#include "simulation/history.hpp"

/// Two lanes: the folders of PRs with odd numbers, and those of the others and of hotfixes.
namespace mergebot::simulation {

constexpr std::string_view lanes_setting =
    "lanes: {odd: {paths: [pull-1, pull-3]}, even: {paths: [pull-0, pull-2, pull-4]}}";

/// Whether two commits or trees agree in every lane that `changed` touches. A path in no lane is in both.
[[nodiscard]] bool same_in_lanes_of(const Strings& changed, const History& history, const git::Id& one,
                                    const git::Id& other);

}  // namespace mergebot::simulation
