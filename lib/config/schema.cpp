#include "config/schema.hpp"

#include <memory>
#include <utility>

namespace mergebot::config::schema {
namespace {

Json duration_shape(Json type) { return {{"type", std::move(type)}, {"pattern", R"(^[0-9.]+ *(ms|s|m|h|d)$)"}}; }

Json section_shape(const std::vector<Entry>& entries) {
  Json shape{{"type", Json::array({"object", "null"})}, {"additionalProperties", false}};
  for (const auto& entry : entries) {
    auto property = entry.binding.describe();
    if (!entry.about.empty()) property["description"] = entry.about;
    if (entry.required) {
      shape["required"].push_back(entry.key);
    } else if (entry.binding.entries.empty()) {
      property["default"] = entry.binding.write();
    }
    shape["properties"][entry.key] = std::move(property);
  }
  return shape;
}

void read_section(const std::vector<Entry>& entries, const yaml::Node& node) {
  std::vector<yaml::Field> fields;
  fields.reserve(entries.size());
  Strings missing;
  for (const auto& entry : entries) {
    fields.push_back({entry.key, entry.binding.read});
    if (entry.required && node.find(entry.key) == nullptr) missing.push_back(yaml::shown(entry.key));
  }
  yaml::read_fields(node, fields);
  if (!missing.empty()) yaml::fail(node, "this entry lacks " + join(missing, " and "));
}

}  // namespace

Binding section(std::vector<Entry> entries) {
  const auto shared = std::make_shared<const std::vector<Entry>>(std::move(entries));
  return {[shared](const yaml::Node& node) { read_section(*shared, node); },
          [shared] {
            auto object = Json::object();
            for (const auto& entry : *shared) object[entry.key] = entry.binding.write();
            return object;
          },
          [shared] { return section_shape(*shared); }, *shared};
}

Binding checked(Binding binding, const yaml::Visitor& check) {
  binding.read = [read = binding.read, check](const yaml::Node& node) {
    read(node);
    check(node);
  };
  return binding;
}

Binding flag(bool& value) {
  return {[&value](const yaml::Node& node) { value = yaml::as_bool(node); }, [&value] { return Json(value); },
          [] {
            return Json::object({{"type", "boolean"}});
          }};
}

Binding number(int& value, int least, int most) {
  return {[&value, least, most](const yaml::Node& node) { value = yaml::as_int(node, least, most); },
          [&value] { return Json(value); },
          [=] {
            return Json{{"type", "integer"}, {"minimum", least}, {"maximum", most}};
          }};
}

Binding text(std::string& value, const yaml::TextReader& read) {
  return {[&value, read](const yaml::Node& node) { value = read(node); }, [&value] { return Json(value); }, text_shape};
}

Binding optional_text(std::optional<std::string>& value, const yaml::TextReader& read) {
  return {[&value, read](const yaml::Node& node) { value = node.is_null() ? std::nullopt : std::optional(read(node)); },
          [&value] { return value ? Json(*value) : Json(); },
          [] {
            return Json::object({{"type", Json::array({"string", "number", "null"})}});
          }};
}

Binding duration(Duration& value, Duration least) {
  return {[&value, least](const yaml::Node& node) { value = yaml::as_duration(node, least); },
          [&value] { return Json(format_duration(value)); }, [] { return duration_shape("string"); }};
}

Binding optional_duration(std::optional<Duration>& value) {
  return {[&value](const yaml::Node& node) {
            value = node.is_null() ? std::nullopt : std::optional(yaml::as_duration(node));
          },
          [&value] { return value ? Json(format_duration(*value)) : Json(); },
          [] {
            return duration_shape(Json::array({"string", "null"}));
          }};
}

Binding list(Strings& value, const yaml::TextReader& read) {
  return list_of(value, [read](std::string& item) { return text(item, read); });
}

Binding dictionary(std::map<std::string, std::string>& values, const yaml::TextReader& read) {
  return map_of(values, [read](std::string& value) { return text(value, read); });
}

Json text_shape() { return Json::object({{"type", Json::array({"string", "number"})}}); }

Json list_shape(const Json& item) {
  const Json several{{"type", Json::array({"array", "null"})}, {"items", item}};
  return Json::object({{"anyOf", Json::array({several, item})}});
}

Json published(std::string_view title, const Json& shape) {
  Json whole{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  whole.update(shape);
  return whole;
}

}  // namespace mergebot::config::schema
