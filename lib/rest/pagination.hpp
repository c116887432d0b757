#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "http/url.hpp"
#include "rest/json.hpp"
#include "rest/pipeline.hpp"

namespace mergebot::rest {

struct Listing {
  std::string path;
  http::Query query;
  std::string_view key;      // of the array beside `total_count`; empty if the answer is the array itself
  std::size_t expected = 0;  // the pages for this many items are asked for at once; a wrong guess only costs requests
  /// Items shift when a list changes between two pages, and one can be missed. So a list of several pages is read
  /// until it adds up to its total or comes out the same twice. A busy repository's own lists may never do that.
  bool must_settle = true;
  bool first_page_only = false;
  /// For a sorted list of which only the start is wanted: the first item that it holds for ends the list.
  /// It is asked about an item more than once.
  std::function<bool(json::Value)> is_past_end;
  Instant updated_since;  // see Call; `is_past_end` must hold for what is older
};

/// The request for one of its pages, which count from 1.
[[nodiscard]] std::string page_target(const Listing& listing, const Dialect& dialect, std::size_t number);

/// An `is_past_end` that lets the first `most` issues or PRs through.
[[nodiscard]] std::function<bool(json::Value)> after_the_first(int most);

using Fetch = std::function<Answer(const std::string& target)>;

/// Reads all pages, then calls `visit` for each item in order, and once for each id.
void for_each_item(const Listing& listing, const Pipeline& api, const Fetch& fetch,
                   const std::function<void(json::Value)>& visit);

}  // namespace mergebot::rest
