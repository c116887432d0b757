#include "rest/json.hpp"

#include <fmt/core.h>
#include <simdjson.h>

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/text.hpp"

namespace mergebot::rest::json {
namespace {

namespace dom = simdjson::dom;

constexpr std::size_t escape_length = 6;
constexpr std::int64_t latest_second = 253'402'300'799;  // the end of the year 9999

enum class Surrogate { none, high, low };

Surrogate surrogate_at(std::string_view text, std::size_t at) {
  if (at + escape_length > text.size() || text.substr(at, 2) != "\\u") return Surrogate::none;
  unsigned unit = 0;
  std::from_chars(text.data() + at + 2, text.data() + at + escape_length, unit, 16);
  if (unit < 0xD800 || unit > 0xDFFF) return Surrogate::none;
  return unit < 0xDC00 ? Surrogate::high : Surrogate::low;
}

/// JSON's grammar allows half a surrogate pair, which a client that cut an emoji in two can post. simdjson does not.
std::string without_lone_surrogates(std::string text) {
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const auto kind = surrogate_at(text, at);
    if (kind == Surrogate::high && surrogate_at(text, at + escape_length) == Surrogate::low) {
      at += escape_length;
    } else if (kind != Surrogate::none) {
      text.replace(at + 2, 4, "fffd");
    }
  }
  return text;
}

std::size_t depth_of(dom::element element) {
  std::size_t deepest = 0;
  if (dom::array array; element.get(array) == simdjson::SUCCESS) {
    for (const auto item : array) deepest = std::max(deepest, depth_of(item));
  } else if (dom::object object; element.get(object) == simdjson::SUCCESS) {
    for (const auto field : object) deepest = std::max(deepest, depth_of(field.value));
  } else {
    return 0;
  }
  return deepest + 1;
}

simdjson::error_code parse_within_depth(dom::parser& parser, std::string_view text, dom::element& root) {
  const auto parse = [&](std::size_t depth) {
    const auto error = parser.allocate(std::max<std::size_t>(text.size(), 64), depth);
    return error != simdjson::SUCCESS ? error : parser.parse(text.data(), text.size()).get(root);
  };
  // simdjson's limit counts a container only if it has content, so the last level has to be measured.
  auto error = parse(max_depth);
  if (error != simdjson::DEPTH_ERROR) return error;
  error = parse(max_depth + 1);
  return error == simdjson::SUCCESS && depth_of(root) > max_depth ? simdjson::DEPTH_ERROR : error;
}

template <typename Wanted, typename Bits>
std::optional<Wanted> element_as(const std::optional<Bits>& bits) {
  Wanted result{};
  if (!bits || std::bit_cast<dom::element>(*bits).get(result) != simdjson::SUCCESS) return std::nullopt;
  return result;
}

}  // namespace

Value Value::operator[](std::string_view key) const {
  Value field;
  field.parent_ = key_;
  field.key_ = key;
  const auto object = element_as<dom::object>(element_);
  if (!object && element_) reject("an object");
  if (dom::element found; object && object->at_key(key).get(found) == simdjson::SUCCESS && !found.is_null()) {
    field.element_ = std::bit_cast<Element>(found);
  }
  return field;
}

bool Value::is_string() const { return element_as<std::string_view>(element_).has_value(); }

bool Value::is_array() const { return element_as<dom::array>(element_).has_value(); }

std::string Value::string() const {
  const auto text = element_as<std::string_view>(element_);
  if (!text) reject("a string");
  return std::string(*text);
}

std::string Value::string_or(std::string_view fallback) const { return is_null() ? std::string(fallback) : string(); }

std::int64_t Value::integer() const {
  const auto number = element_as<std::int64_t>(element_);
  if (!number) reject("an integer");
  return *number;
}

std::int64_t Value::integer_or(std::int64_t fallback) const { return is_null() ? fallback : integer(); }

bool Value::flag() const {
  const auto truth = element_as<bool>(element_);
  if (!truth && element_) reject("true or false");
  return truth.value_or(false);
}

Instant Value::time() const {
  if (const auto text = element_as<std::string_view>(element_)) {
    if (const auto parsed = parse_time(*text)) return *parsed;
  } else if (const auto seconds = element_as<double>(element_); seconds && *seconds >= 0 && *seconds <= latest_second) {
    return Instant(std::chrono::seconds(static_cast<std::int64_t>(*seconds)));
  }
  reject("a time");
}

Instant Value::time_or(Instant fallback) const { return is_null() ? fallback : time(); }

std::vector<Value> Value::items() const {
  const auto array = element_as<dom::array>(element_);
  if (!array) reject("an array");
  std::vector<Value> values;
  values.reserve(array->size());
  for (const auto item : *array) {
    auto& value = values.emplace_back(*this);
    value.element_ = item.is_null() ? std::nullopt : std::optional(std::bit_cast<Element>(item));
  }
  return values;
}

std::string Value::text() const { return element_ ? simdjson::minify(std::bit_cast<dom::element>(*element_)) : "null"; }

void Value::reject(std::string_view expected) const {
  const auto name = key_.empty() ? "the body" : fmt::format("\"{}{}{}\"", parent_, parent_.empty() ? "" : ".", key_);
  throw Malformed(is_null() ? name + " is missing" : fmt::format("{} is not {}", name, expected));
}

struct Document::Storage {
  dom::parser parser;
};

Document::Document(std::string_view text) : storage_(std::make_unique<Storage>()) {
  if (text.empty()) throw Malformed("the body is empty, and so not JSON");
  dom::element parsed;
  auto error = parse_within_depth(storage_->parser, text, parsed);
  if (error == simdjson::UTF8_ERROR || error == simdjson::STRING_ERROR) {
    error = parse_within_depth(storage_->parser, without_lone_surrogates(valid_utf8(text)), parsed);
  }
  if (error == simdjson::DEPTH_ERROR) throw Malformed(fmt::format("the body nests deeper than {}", max_depth));
  if (error != simdjson::SUCCESS) {
    throw Malformed(fmt::format("the body is not JSON ({})", simdjson::error_message(error)));
  }
  if (!parsed.is_null()) root_.element_ = std::bit_cast<Value::Element>(parsed);
}

Document::Document(Document&&) noexcept = default;
Document& Document::operator=(Document&&) noexcept = default;
Document::~Document() = default;

}  // namespace mergebot::rest::json
