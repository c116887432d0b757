#include "server/json.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace mergebot::server {
namespace {

// The parser's own callback could tell this too, but takes quadratic time on long lists.
bool nests_too_deeply(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= max_json_depth; ++at) {
    const char letter = text[at];
    if (letter == '"') in_string = !in_string;
    if (in_string && letter == '\\') ++at;
    if (!in_string && (letter == '[' || letter == '{')) ++depth;
    if (!in_string && (letter == ']' || letter == '}')) --depth;
  }
  return depth > max_json_depth;
}

}  // namespace

nlohmann::json parse_object(std::string_view text) {
  if (text.size() > max_json_bytes) throw MalformedJson(fmt::format("the JSON is over {} bytes", max_json_bytes));
  if (nests_too_deeply(text)) throw MalformedJson(fmt::format("the JSON nests deeper than {}", max_json_depth));
  try {
    auto value = nlohmann::json::parse(text);
    if (!value.is_object()) throw MalformedJson("expected a JSON object");
    return value;
  } catch (const nlohmann::json::exception& error) {
    const std::string_view cause = error.what();  // after the library's "[json.exception.name] "
    throw MalformedJson("this is not JSON: " + shorten(one_line(cause.substr(cause.find(' ') + 1)), 300));
  }
}

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
Json or_null(std::int64_t number) { return number == 0 ? Json() : Json(number); }
Json or_null(std::optional<Instant> time) { return time ? Json(format_time(*time)) : Json(); }

std::string to_text(const Json& value) { return value.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

}  // namespace mergebot::server
