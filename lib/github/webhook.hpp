#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "forge/event.hpp"

namespace mergebot::github {

/// Nothing for an event that the bot has no use for. Throws InputError, naming the cause, if the body is not JSON or
/// its form encoding, nests deeper than 64, or lacks a field that its event must have.
[[nodiscard]] std::optional<forge::Event> parse_webhook(std::string_view event_name, std::string_view content_type,
                                                        std::string_view body);

}  // namespace mergebot::github
