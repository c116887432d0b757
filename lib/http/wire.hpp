#pragma once

#include <string>
#include <string_view>

#include "http/message.hpp"

/// What the client and the server share in reading and writing a message's head.
namespace mergebot::http {

inline void add_header(Headers& headers, std::string_view name, std::string_view value) {
  const auto [entry, added] = headers.emplace(name, value);
  if (!added) entry->second.append(equals_ignoring_case(name, "Cookie") ? "; " : ", ").append(value);
}

/// Without its line ending. Throws std::invalid_argument for a header that would break out of its line.
[[nodiscard]] std::string header_line(const std::string& name, const std::string& value);

}  // namespace mergebot::http
