#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace mergebot::http {

using Query = std::map<std::string, std::string>;

struct Url {
  std::string scheme;  // "http" or "https"
  std::string host;    // in lower case, without brackets
  int port = 0;        // the scheme's own if none is given
  std::string target;  // path and query, still encoded; at least "/"
  std::string user;    // decoded
  std::string password;
};

struct Target {
  Strings segments;  // decoded
  Query query;       // decoded
};

/// Nothing unless it is an absolute http(s) URL.
[[nodiscard]] std::optional<Url> parse_url(std::string_view text);
/// "host:port", with an IPv6 address in brackets.
[[nodiscard]] std::string host_and_port(std::string_view host, int port);
[[nodiscard]] std::optional<Target> parse_target(std::string_view text);
/// What a Location header means, given the URL that was asked for.
[[nodiscard]] std::optional<std::string> resolve_url(std::string_view base, std::string_view reference);
/// Everything but letters, digits and "-._~", so "/" too.
[[nodiscard]] std::string percent_encode(std::string_view text);
/// An application/x-www-form-urlencoded body.
[[nodiscard]] std::optional<Query> parse_form(std::string_view body);

}  // namespace mergebot::http
