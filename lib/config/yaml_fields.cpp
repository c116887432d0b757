#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "base/errors.hpp"
#include "base/markdown.hpp"
#include "config/yaml.hpp"

namespace mergebot::config::yaml {
namespace {

constexpr std::size_t most_faults = 20;
constexpr std::size_t longest_shown_word = 100;

void visit_all(const std::vector<Node>& nodes, const Visitor& visit) {
  Strings faults;
  for (const auto& node : nodes) {
    try {
      visit(node);
    } catch (const InputError& error) {
      for (const auto line : split_lines(error.what())) faults.emplace_back(line);
      if (faults.size() >= most_faults) break;
    }
  }
  faults.resize(std::min(faults.size(), most_faults));
  if (!faults.empty()) throw InputError(join(faults, "\n"));
}

/// The commas of "test (linux, 1)" and "a{1,2}" belong to the value.
bool has_bare_comma(std::string_view text) {
  int depth = 0;
  for (const char c : text) {
    if (c == '(' || c == '{' || c == '[') ++depth;
    if (c == ')' || c == '}' || c == ']') --depth;
    if (c == ',' && depth == 0) return true;
  }
  return false;
}

}  // namespace

const Node* Node::find(std::string_view wanted) const {
  const auto found = std::ranges::find(children, wanted, &Node::key);
  return kind != Kind::map || found == children.end() ? nullptr : &*found;
}

std::string located(const Node& node, std::string_view cause) {
  return fmt::format("line {}: {}{}", node.line, node.path.empty() ? "" : shown(node.path) + ": ", cause);
}

void fail(const Node& node, std::string_view cause) { throw InputError(located(node, cause)); }

std::string shown(std::string_view word) { return markdown::code(word, longest_shown_word); }

std::string advice(std::string_view word, const Strings& valid) {
  if (const auto near = nearest(word, valid)) return fmt::format("did you mean {}?", shown(*near));
  return "use one of " + markdown::code_list(valid, valid.size());
}

std::string as_text(const Node& node) {
  if (node.kind == Kind::list) fail(node, "expected one value, not a list");
  if (node.kind == Kind::map) fail(node, "expected text, not a map; put text that holds `: ` in quotes");
  const auto text = trim(node.text);
  if (text.empty()) fail(node, "a value is missing");
  if (text.size() > max_text_bytes) fail(node, fmt::format("the value is longer than {} bytes", max_text_bytes));
  if (one_line(text) != text) fail(node, "the value must be one line, without control characters");
  if (!node.quoted && (text.starts_with("“") || text.starts_with("‘") || text.starts_with("„"))) {
    fail(node, "the value starts with a typographic quote; use \" or '");
  }
  return std::string(text);
}

bool as_bool(const Node& node) {
  const auto text = as_text(node);
  if (includes_ignoring_case({"true", "yes", "on"}, text)) return true;
  if (includes_ignoring_case({"false", "no", "off"}, text)) return false;
  fail(node, fmt::format("{} is not a valid value; {}", shown(text), advice(text, {"true", "false"})));
}

int as_int(const Node& node, int least, int most) {
  const auto text = as_text(node);
  int number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string_view fraction(end);
  if (error != std::errc{} || (!fraction.empty() && fraction != ".0") || number < least || number > most) {
    fail(node, fmt::format("{} is not a whole number from {} to {}", shown(text), least, most));
  }
  return number;
}

Duration as_duration(const Node& node, Duration least) {
  const auto text = as_text(node);
  const auto duration = parse_duration(text);
  if (!duration) {
    fail(node, fmt::format("{} is not a duration; write a number and one of ms, s, m, h, d, such as `90m`, "
                           "up to ten years",
                           shown(text)));
  }
  if (*duration < least) fail(node, fmt::format("the duration must be at least {}", format_duration(least)));
  return *duration;
}

std::size_t as_choice(const Node& node, const Strings& choices) {
  const auto text = as_text(node);
  const auto found = std::ranges::find(choices, lower(text), lower);
  if (found == choices.end())
    fail(node, fmt::format("{} is not a valid value; {}", shown(text), advice(text, choices)));
  return found - choices.begin();
}

void for_each_item(const Node& list, const Visitor& visit) {
  if (list.kind == Kind::scalar && !list.quoted && has_bare_comma(list.text)) {
    fail(list, "this could be one value or several; write several as [a, b], or put one in quotes");
  }
  if (list.kind == Kind::list) {
    visit_all(list.children, visit);
  } else if (!list.is_null()) {
    visit(list);
  }
}

void for_each_entry(const Node& map, const Visitor& visit) {
  if (map.kind == Kind::list) fail(map, "expected `key: value` pairs, not a list");
  if (map.kind == Kind::scalar) {
    fail({.line = map.text_line, .path = map.path},
         "expected `key: value` pairs, not text; is a colon, or the space after it, missing?");
  }
  visit_all(map.children, visit);
}

Strings as_strings(const Node& list, const TextReader& read) {
  Strings items;
  for_each_item(list, [&](const Node& item) { items.push_back(read(item)); });
  return items;
}

void read_fields(const Node& map, const std::vector<Field>& fields) {
  for_each_entry(map, [&](const Node& entry) {
    const auto field = std::ranges::find(fields, entry.key, &Field::key);
    if (field == fields.end()) {
      const auto keys = mapped(fields, &Field::key);
      // A key is often cut short or padded: `mandatory_checks`, `timeout_minutes`.
      const auto related = std::ranges::find_if(keys, [&](const std::string& key) {
        return entry.key.size() > 3 && (contains(key, entry.key) || contains(entry.key, key));
      });
      const bool use_related = related != keys.end() && !nearest(entry.key, keys);
      fail(entry, "unknown key; " + advice(use_related ? *related : entry.key, keys));
    }
    field->read(entry);
  });
}

}  // namespace mergebot::config::yaml
