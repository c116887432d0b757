#pragma once

#include <nlohmann/json.hpp>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/yaml.hpp"

/// Building blocks for a table that both reads and writes a document. Each holds a reference to the value it binds.
namespace mergebot::config::schema {

using Json = nlohmann::ordered_json;

struct Binding {
  yaml::Visitor read;
  std::function<Json()> write;
};

struct Entry {
  std::string key;
  Binding binding;
};

inline Binding section(const std::vector<Entry>& entries) {
  std::vector<yaml::Field> fields;
  fields.reserve(entries.size());
  for (const auto& entry : entries) fields.push_back({entry.key, entry.binding.read});
  return {[fields](const yaml::Node& node) { yaml::read_fields(node, fields); },
          [entries] {
            auto object = Json::object();
            for (const auto& entry : entries) object[entry.key] = entry.binding.write();
            return object;
          }};
}

/// For a value that JSON can hold as it is.
template <typename Value, typename Reader>
Binding plain(Value& value, Reader read) {
  return {[&value, read](const yaml::Node& node) { value = read(node); }, [&value] { return Json(value); }};
}

inline Binding flag(bool& value) { return plain(value, yaml::as_bool); }

inline Binding number(int& value, int least, int most) {
  return plain(value, [=](const yaml::Node& node) { return yaml::as_int(node, least, most); });
}

inline Binding duration(Duration& value, Duration least = Duration(1)) {
  return {[&value, least](const yaml::Node& node) { value = yaml::as_duration(node, least); },
          [&value] { return Json(format_duration(value)); }};
}

inline Binding optional_duration(std::optional<Duration>& value) {
  return {[&value](const yaml::Node& node) {
            if (!node.is_null()) value = yaml::as_duration(node);
          },
          [&value] { return value ? Json(format_duration(*value)) : Json(); }};
}

inline Binding optional_text(std::optional<std::string>& value, const yaml::TextReader& read) {
  return {[&value, read](const yaml::Node& node) {
            if (!node.is_null()) value = read(node);
          },
          [&value] { return value ? Json(*value) : Json(); }};
}

/// `names` are in the order of the enumerators.
template <typename Enum>
Binding choice(Enum& value, const Strings& names) {
  return {[&value, names](const yaml::Node& node) { value = static_cast<Enum>(yaml::as_choice(node, names)); },
          [&value, names] { return Json(names.at(static_cast<std::size_t>(value))); }};
}

inline Binding list(Strings& value, const yaml::TextReader& read = yaml::as_text) {
  return plain(value, [read, has_default = !value.empty()](const yaml::Node& node) {
    if (node.is_null() && has_default) yaml::fail(node, "write `[]` for none, or leave the key out for the default");
    return yaml::as_strings(node, read);
  });
}

/// Runs `check` once the whole of a value has been read.
inline Binding checked(const Binding& binding, const yaml::Visitor& check) {
  return {[read = binding.read, check](const yaml::Node& node) {
            read(node);
            check(node);
          },
          binding.write};
}

/// A list, each item of which is bound by `bind`.
template <typename Item, typename Bind>
Binding list_of(std::vector<Item>& items, Bind bind) {
  return {[&items, bind](const yaml::Node& node) {
            yaml::for_each_item(node, [&](const yaml::Node& item) { bind(items.emplace_back()).read(item); });
          },
          [&items, bind] {
            auto array = Json::array();
            for (auto& item : items) array.push_back(bind(item).write());
            return array;
          }};
}

/// A map whose keys are the user's own, each value of which is bound by `bind`.
template <typename Value, typename Bind>
Binding map_of(std::map<std::string, Value>& values, Bind bind) {
  return {[&values, bind](const yaml::Node& node) {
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
          }};
}

template <typename Value, typename Reader>
Binding dictionary(std::map<std::string, Value>& values, Reader read) {
  return map_of(values, [read](Value& value) { return plain(value, read); });
}

}  // namespace mergebot::config::schema
