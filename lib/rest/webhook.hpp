#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "forge/event.hpp"
#include "rest/json.hpp"

/// The envelope of a webhook.
namespace mergebot::rest {

/// The X-Hub-Signature-256 header for `body`.
[[nodiscard]] std::string sign(std::string_view secret, std::string_view body);

/// Compares in constant time.
[[nodiscard]] bool signature_matches(std::string_view secret, std::string_view body, std::string_view signature);

using EventReader = std::function<std::optional<forge::Event>(json::Value payload)>;
/// The payload is the body, or its field `payload` if it is a form. Throws InputError if that is malformed.
[[nodiscard]] std::optional<forge::Event> read_webhook(std::string_view event_name, std::string_view content_type,
                                                       std::string_view body, const EventReader& read);

}  // namespace mergebot::rest
