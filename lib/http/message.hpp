#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace mergebot::http {

/// Repeated headers are joined with ", ".
using Headers = MapIgnoringCase<std::string>;

/// Empty if absent.
[[nodiscard]] inline std::string_view header(const Headers& headers, std::string_view name) {
  const auto found = headers.find(name);
  return found == headers.end() ? std::string_view() : found->second;
}

struct Request {
  std::string method = "GET";
  std::string target;  // for the server, the path and query as sent; for the client, an absolute URL
  Headers headers;
  std::string body;
  std::string peer;  // for the server, the address that the connection came from
};

struct Response {
  int status = 200;
  Headers headers;
  std::string body;
};

}  // namespace mergebot::http
