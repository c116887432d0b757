#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.hpp"
#include "http/message.hpp"
#include "rest/json.hpp"

namespace mergebot::rest {

/// What the forge said to one request.
struct Answer {
  std::string_view forge;  // its name
  std::string request;     // "GET /path", for messages
  int status = 0;
  http::Headers headers;
  std::shared_ptr<const std::string> body;
  bool unchanged = false;  // a 304 vouched for the body, but not for the Link header
  bool from_api = true;    // as opposed to a host that the API redirected to

  [[nodiscard]] bool ok() const { return status / 100 == 2; }
  /// Throws forge::Refused unless ok().
  void require_ok() const;
  /// The body of an answer that is ok().
  [[nodiscard]] json::Document document() const;

  /// The forge's reasons for an error on one line, or nothing if it gave none.
  [[nodiscard]] std::string reasons() const;
  /// The request, the status and the reasons.
  [[nodiscard]] std::string describe() const;

  [[nodiscard]] std::optional<std::int64_t> number_header(std::string_view name) const;
  [[nodiscard]] std::optional<Instant> retry_after(Instant now) const;
  /// When our clock will have reached a time that the forge named by its own.
  [[nodiscard]] Instant on_our_clock(Instant theirs, Instant now) const;
};

}  // namespace mergebot::rest
