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

/// Appends a line for each header, and the empty line. Throws std::invalid_argument for one that would break out of its
/// line.
void append_headers(std::string& head, const Headers& headers);

}  // namespace mergebot::http
