#pragma once

#include <optional>
#include <string_view>

#include "forge/event.hpp"

namespace mergebot::gitea {

/// Nothing for an event that the bot has no use for. Throws InputError, naming the cause, for a malformed one.
[[nodiscard]] std::optional<forge::Event> parse_webhook(std::string_view event_name, std::string_view content_type,
                                                        std::string_view body);

}  // namespace mergebot::gitea
