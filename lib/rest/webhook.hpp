#pragma once

#include <string>
#include <string_view>

#include "rest/json.hpp"

/// The envelope of a webhook.
namespace mergebot::rest {

/// The X-Hub-Signature-256 header for `body`.
[[nodiscard]] std::string sign(std::string_view secret, std::string_view body);

/// Compares in constant time.
[[nodiscard]] bool signature_matches(std::string_view secret, std::string_view body, std::string_view signature);

/// The JSON of the body, or of its field `payload` if it is a form. Throws json::Malformed.
[[nodiscard]] json::Document read_payload(std::string_view content_type, std::string_view body);

}  // namespace mergebot::rest
