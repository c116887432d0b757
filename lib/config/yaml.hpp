#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"

/// Reads YAML or JSON that nobody has vouched for. Every function throws InputError as "line N: cause".
namespace mergebot::config::yaml {

constexpr std::size_t max_depth = 32;
constexpr std::size_t max_nodes = 200'000;  // with aliases expanded
constexpr std::size_t max_text_bytes = 4000;

enum class Kind { null, scalar, list, map };

struct Node {
  Kind kind = Kind::null;
  int line = 1;         // from 1; for an entry of a map, the line of its key
  std::string key;      // set on the entries of a map
  std::string path;     // for messages: "merge.method"
  std::string text;     // of a scalar
  bool quoted = false;  // of a scalar
  int text_line = 0;    // of a scalar, which may stand below its key
  std::vector<Node> children;

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  /// The entry of a map, or nullptr.
  [[nodiscard]] const Node* find(std::string_view wanted) const;
};

/// Valid YAML that nobody means, such as two list items that an extra space folds into one. They are allowed in files
/// that another program reads too.
enum class Slips { allowed, refused };

/// One document, with aliases and `<<` expanded. An empty file gives a null node.
[[nodiscard]] Node parse(std::string_view bytes, Slips slips = Slips::allowed);
/// Refuses slips, and remembers recent trees: an owner's rules and settings are read again for each repository.
[[nodiscard]] std::shared_ptr<const Node> parse_policy(std::string_view bytes);

/// "line N: `path`: cause".
[[nodiscard]] std::string located(const Node& node, std::string_view cause);
/// Throws that.
[[noreturn]] void fail(const Node& node, std::string_view cause);

/// A user's word as messages show it: short, on one line, in backticks.
[[nodiscard]] std::string shown(std::string_view word);
/// "did you mean `x`?" if one of `valid` is near `word`; otherwise "use one of ...".
[[nodiscard]] std::string advice(std::string_view word, const Strings& valid);

/// One line that is not empty, without the spaces around it. Its errors never repeat the value, so it suits secrets.
[[nodiscard]] std::string as_text(const Node& node);
[[nodiscard]] bool as_bool(const Node& node);
[[nodiscard]] int as_int(const Node& node, int least, int most);
[[nodiscard]] Duration as_duration(const Node& node, Duration least = Duration(1));
/// The index of the value in `choices`.
[[nodiscard]] std::size_t as_choice(const Node& node, const Strings& choices);

using Visitor = std::function<void(const Node&)>;
using TextReader = std::function<std::string(const Node&)>;

// These go on after a fault and throw once at the end, with one line for each fault.

/// Null is an empty list, and a single value is a list of one.
void for_each_item(const Node& list, const Visitor& visit);
/// Null is an empty map.
void for_each_entry(const Node& map, const Visitor& visit);
[[nodiscard]] Strings as_strings(const Node& list, const TextReader& read = as_text);

struct Field {
  std::string key;
  Visitor read;
};
/// Reads the keys that are present, and refuses any that is not among `fields`.
void read_fields(const Node& map, const std::vector<Field>& fields);

}  // namespace mergebot::config::yaml
