#include "core/merge/message_template.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <kainjow/mustache.hpp>

namespace mergebot {
namespace {

namespace mustache = kainjow::mustache;
using TemplatePart = mustache::component<std::string>;

constexpr std::size_t longest_message_template = 4000;
constexpr std::size_t longest_filled_message = 65'536;

/// Mustache skips a section on `false`, but not on an empty text.
mustache::data text_or_false(const std::string& text) { return text.empty() ? mustache::data(false) : text; }

mustache::data list_of_texts(const Strings& texts) {
  mustache::data list(mustache::data::type::list);
  for (const auto& text : texts) list.push_back(text);
  return list;
}

mustache::object template_values(const MessageValues& values) {
  mustache::data commits(mustache::data::type::list);
  for (const auto& commit : values.commits) {
    commits.push_back(mustache::object{{"title", text_or_false(commit.title)}, {"body", text_or_false(commit.body)}});
  }
  return {{"number", std::to_string(values.number)},
          {"title", text_or_false(values.title)},
          {"body", text_or_false(values.description)},
          {"description", text_or_false(values.description)},
          {"url", values.url},
          {"author", values.author},
          {"branch", values.branch},
          {"base", values.base},
          {"approvers", list_of_texts(values.approvers)},
          {"labels", list_of_texts(values.labels)},
          {"commits", commits}};
}

std::string unknown_name_error(const std::string& name, const mustache::object& known) {
  auto names = keys_in(known);
  std::ranges::sort(names);
  const auto meant = nearest(name, names);
  return fmt::format("the template has no value called `{}`; {}", name,
                     meant ? fmt::format("did you mean `{}`?", *meant) : "it has " + join(names, ", "));
}

/// Mustache prints nothing for a mistake, and lists within lists would multiply.
std::optional<std::string> error_in_parts(const TemplatePart& whole, const mustache::object& known, bool in_list) {
  for (const auto& part : whole.children) {
    const auto& tag = part.tag;
    if (tag.type == mustache::tag_type::partial) return "the template cannot include another with `{{>`";
    const bool prints = tag.type == mustache::tag_type::variable || tag.type == mustache::tag_type::unescaped_variable;
    if ((!prints && !tag.is_section_begin()) || (prints && tag.name == ".")) continue;
    const auto value = known.find(tag.name);
    if (value == known.end()) return unknown_name_error(tag.name, known);
    const bool is_list = value->second.is_list();
    if (is_list && prints) return fmt::format("`{0}` is a list: write `{{{{#{0}}}}}...{{{{/{0}}}}}`", tag.name);
    if (is_list && in_list) return fmt::format("the list `{}` cannot be used inside another list", tag.name);
    if (auto error = error_in_parts(part, known, in_list || is_list)) return error;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> message_template_error(std::string_view text) {
  if (text.size() > longest_message_template) {
    return fmt::format("the template is longer than {} bytes", longest_message_template);
  }
  mustache::context<std::string> no_values;
  mustache::context_internal<std::string> state(no_values);
  TemplatePart whole;
  std::string error;
  const mustache::parser<std::string> parser(std::string(text), state, whole, error);
  if (!error.empty()) return "the template is not valid Mustache: " + error;
  return error_in_parts(whole, template_values({}), false);
}

std::string fill_message_template(const std::string& text, const MessageValues& values) {
  mustache::mustache parsed(text);
  std::size_t printed = 0;
  parsed.set_custom_escape([&printed](const std::string& value) {
    printed += value.size();
    return printed - value.size() > longest_filled_message ? std::string() : value;
  });
  return shorten(parsed.render(template_values(values)), longest_filled_message);
}

}  // namespace mergebot
