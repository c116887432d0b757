#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/yaml.hpp"

/// Building blocks for a table that reads a document, writes it and gives its JSON Schema. Each holds a reference to
/// the value it binds, which reading replaces.
namespace mergebot::config::schema {

using Json = nlohmann::ordered_json;

struct Entry;

struct Binding {
  yaml::Visitor read;
  std::function<Json()> write;
  std::function<Json()> describe;
  std::vector<Entry> entries;  // of a section
};

struct Entry {
  std::string key;
  Binding binding;
  std::string_view about;  // what an editor shows
  bool required = false;
};

[[nodiscard]] Binding section(std::vector<Entry> entries);
/// Runs `check` once the whole of a value has been read.
[[nodiscard]] Binding checked(Binding binding, const yaml::Visitor& check);

[[nodiscard]] Binding flag(bool& value);
[[nodiscard]] Binding number(int& value, int least, int most);
[[nodiscard]] Binding text(std::string& value, const yaml::TextReader& read = yaml::as_text);
[[nodiscard]] Binding optional_text(std::optional<std::string>& value, const yaml::TextReader& read);
[[nodiscard]] Binding duration(Duration& value, Duration least = Duration(1));
[[nodiscard]] Binding optional_duration(std::optional<Duration>& value);
[[nodiscard]] Binding list(Strings& value, const yaml::TextReader& read = yaml::as_text);

[[nodiscard]] Json text_shape();
/// A single value is a list of one.
[[nodiscard]] Json list_shape(const Json& item);
/// A whole schema, ready to be published.
[[nodiscard]] Json published(std::string_view title, const Json& shape);

/// `names` are in the order of the enumerators.
template <typename Enum>
Binding choice(Enum& value, const Strings& names) {
  return {[&value, names](const yaml::Node& node) { value = static_cast<Enum>(yaml::as_choice(node, names)); },
          [&value, names] { return Json(names.at(static_cast<std::size_t>(value))); },
          [names] {
            return Json::object({{"enum", names}});
          }};
}

template <typename Value, typename Bind>
Json shape_of(Bind bind) {
  Value sample{};
  return bind(sample).describe();
}

/// A list, each item of which is bound by `bind`.
template <typename Item, typename Bind>
Binding list_of(std::vector<Item>& items, Bind bind) {
  return {[&items, bind](const yaml::Node& node) {
            if (node.is_null() && !items.empty()) yaml::fail(node, "write `[]` for none, or leave the key out");
            items.clear();
            yaml::for_each_item(node, [&](const yaml::Node& item) { bind(items.emplace_back()).read(item); });
          },
          [&items, bind] {
            auto array = Json::array();
            for (auto& item : items) array.push_back(bind(item).write());
            return array;
          },
          [bind] { return list_shape(shape_of<Item>(bind)); }};
}

/// A map whose keys are the user's own, each value of which is bound by `bind`.
template <typename Value, typename Bind>
Binding map_of(std::map<std::string, Value>& values, Bind bind) {
  return {[&values, bind](const yaml::Node& node) {
            if (node.is_null() && !values.empty()) yaml::fail(node, "write `{}` for none, or leave the key out");
            values.clear();
            yaml::for_each_entry(node, [&](const yaml::Node& entry) {
              const yaml::Node key{
                  .kind = yaml::Kind::scalar, .line = entry.line, .path = node.path, .text = entry.key, .quoted = true};
              bind(values[yaml::as_text(key)]).read(entry);
            });
          },
          [&values, bind] {
            auto object = Json::object();
            for (auto& [key, value] : values) object[key] = bind(value).write();
            return object;
          },
          [bind] {
            return Json{{"type", Json::array({"object", "null"})}, {"additionalProperties", shape_of<Value>(bind)}};
          }};
}

[[nodiscard]] Binding dictionary(std::map<std::string, std::string>& values, const yaml::TextReader& read);

}  // namespace mergebot::config::schema
