#pragma once

#include <concepts>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

/// Mustache templates and the values that fill them.
namespace mergebot::server::web {

/// Markup that is safe as it stands. A template inserts it as {{{name.html}}}, which finds nothing in plain text.
struct Html {
  std::string markup;
};

struct Field;
struct Value;
using Object = std::vector<Field>;
using List = std::vector<Value>;

/// Text is escaped by {{name}}. Empty text and empty lists count as false in {{#name}}.
struct Value {
  Value(std::string text);
  Value(std::string_view text);
  Value(const char* text);
  Value(bool flag);
  Value(std::integral auto number) : Value(std::to_string(number)) {}
  Value(Html html);
  Value(Object object);
  Value(List list);

  std::variant<bool, std::string, Object, List> content;
};

struct Field {
  std::string name;
  Value value;
};

template <typename Items, typename Describe = std::identity>
[[nodiscard]] List list_of(const Items& items, Describe describe = {}) {
  List list;
  for (const auto& item : items) list.emplace_back(describe(item));
  return list;
}

/// Fills templates/NAME.html, which may include {{> partials/OTHER}}.
[[nodiscard]] Html render_template(const std::string& name, const Object& values);

[[nodiscard]] std::string escape_html(const std::string& text);
/// Other people's URLs must pass through this on their way to an href: it gives "" for anything but http(s).
[[nodiscard]] std::string safe_url(std::string_view url);
/// Raw HTML shows as text, images as their descriptions, and only http(s) links stay links.
[[nodiscard]] Html from_markdown(std::string_view markdown);

}  // namespace mergebot::server::web
