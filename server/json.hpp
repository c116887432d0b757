#pragma once

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/errors.hpp"

namespace mergebot::server {

/// For what we write, whose fields keep their order. Input is nlohmann::json, which finds a key in a large object fast.
using Json = nlohmann::ordered_json;

constexpr std::size_t max_json_bytes = std::size_t{4} << 20U;
constexpr int max_json_depth = 64;

class MalformedJson : public InputError {
 public:
  using InputError::InputError;
};

/// Throws MalformedJson for anything but an object within the limits.
[[nodiscard]] nlohmann::json parse_object(std::string_view text);

// Null for an empty text, for 0, and for no time.
[[nodiscard]] Json or_null(const std::string& text);
[[nodiscard]] Json or_null(std::int64_t number);
[[nodiscard]] Json or_null(std::optional<Instant> time);

/// Indented, and ending in a newline.
[[nodiscard]] std::string to_text(const Json& value);

}  // namespace mergebot::server
