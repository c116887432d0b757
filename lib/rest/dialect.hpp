#pragma once

#include <cstddef>
#include <string_view>

/// What the REST APIs of all forges have in common: paging, retries, rate limits, ETags, JSON and signed webhooks.
namespace mergebot::rest {

/// Where they differ. An adapter has one, as a constant.
struct Dialect {
  std::string_view name;  // of the forge, for messages
  std::string_view media_type = "application/json";
  std::string_view version_header;
  std::string_view version;
  std::string_view page_size_parameter;
  std::size_t page_size = 0;
  std::string_view total_header;  // how long a list is, where a server may give shorter pages than were asked for
};

}  // namespace mergebot::rest
