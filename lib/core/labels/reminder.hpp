#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/pull.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

/// The comment for a PR that has landed without a label from some required or expected group.
[[nodiscard]] std::optional<std::string> label_reminder(const Pull& pull, const LabelSettings& settings,
                                                        std::string_view handle);

}  // namespace mergebot
