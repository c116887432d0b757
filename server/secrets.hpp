#pragma once

#include <string>
#include <string_view>

namespace mergebot::server {

/// SHA-256, in hexadecimal.
[[nodiscard]] std::string digest_of(std::string_view text);
/// 256 random bits, in hexadecimal.
[[nodiscard]] std::string random_secret();
/// The time that it takes tells nothing of either text.
[[nodiscard]] bool same_secret(std::string_view left, std::string_view right);

}  // namespace mergebot::server
