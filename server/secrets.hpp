#pragma once

#include <string>
#include <string_view>

#include "config/files.hpp"

namespace mergebot::server {

using config::random_secret;

/// SHA-256, in hexadecimal.
[[nodiscard]] std::string digest_of(std::string_view text);
/// The time that it takes tells nothing of either text.
[[nodiscard]] bool same_secret(std::string_view left, std::string_view right);

}  // namespace mergebot::server
