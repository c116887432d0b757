#include "server/web/render.hpp"

#include <cmark-gfm.h>
#include <kainjow/mustache.hpp>

#include <cstdlib>
#include <memory>
#include <stdexcept>

#include "base/overloaded.hpp"
#include "base/text.hpp"
#include "server/web/files.hpp"

namespace mergebot::server::web {
namespace {

namespace mustache = kainjow::mustache;

mustache::data data_of(const Value& value);

mustache::data object_data(const Object& object) {
  mustache::data data;
  for (const Field& field : object) data[field.name] = data_of(field.value);
  return data;
}

mustache::data data_of(const Value& value) {
  return std::visit(
      Overloaded{[](bool flag) { return mustache::data(flag); },
                 [](const std::string& text) { return text.empty() ? mustache::data(false) : mustache::data(text); },
                 [](const Object& object) { return object_data(object); },
                 [](const List& list) {
                   mustache::data data(mustache::data::type::list);
                   for (const Value& item : list) data.push_back(data_of(item));
                   return data;
                 }},
      value.content);
}

using MarkdownNode = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

std::vector<cmark_node*> nodes_below(cmark_node* root) {
  std::vector<cmark_node*> nodes;
  const std::unique_ptr<cmark_iter, decltype(&cmark_iter_free)> walk(cmark_iter_new(root), cmark_iter_free);
  for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE; event = cmark_iter_next(walk.get())) {
    if (event == CMARK_EVENT_ENTER) nodes.push_back(cmark_iter_get_node(walk.get()));
  }
  return nodes;
}

/// cmark's safe mode would drop raw HTML, and with it words such as "<branch>".
void make_harmless(cmark_node* node) {
  const auto type = cmark_node_get_type(node);
  if (type == CMARK_NODE_HTML_INLINE || type == CMARK_NODE_HTML_BLOCK) {
    cmark_node* text = cmark_node_new(type == CMARK_NODE_HTML_INLINE ? CMARK_NODE_TEXT : CMARK_NODE_CODE_BLOCK);
    cmark_node_set_literal(text, cmark_node_get_literal(node));
    cmark_node_replace(node, text);
    cmark_node_free(node);
  } else if (type == CMARK_NODE_IMAGE || (type == CMARK_NODE_LINK && safe_url(cmark_node_get_url(node)).empty())) {
    while (cmark_node* child = cmark_node_first_child(node)) cmark_node_insert_before(node, child);
    cmark_node_free(node);
  }
}

}  // namespace

Value::Value(std::string text) : content(std::move(text)) {}
Value::Value(std::string_view text) : content(std::string(text)) {}
Value::Value(const char* text) : content(std::string(text)) {}
Value::Value(bool flag) : content(flag) {}
Value::Value(Html html)
    : content(html.markup.empty() ? decltype(content)(false) : Object{{"html", std::move(html.markup)}}) {}
Value::Value(Object object) : content(std::move(object)) {}
Value::Value(List list) : content(std::move(list)) {}

Html render_template(const std::string& name, const Object& values) {
  mustache::data data = object_data(values);
  for (const auto& [path, text] : embedded_files()) {
    if (!path.starts_with("templates/partials/")) continue;
    const std::size_t start = path.find('/') + 1;
    data[path.substr(start, path.rfind('.') - start)] = mustache::data(std::string(text));
  }
  mustache::mustache parsed{std::string(embedded_files().at("templates/" + name + ".html"))};
  std::string markup = parsed.render(data);
  if (!parsed.is_valid()) throw std::logic_error("template " + name + ": " + parsed.error_message());
  return {std::move(markup)};
}

std::string escape_html(const std::string& text) { return mustache::html_escape(text); }

std::string safe_url(std::string_view url) {
  const std::string start = lower(url.substr(0, 8));
  return start.starts_with("https://") || start.starts_with("http://") ? std::string(url) : "";
}

Html from_markdown(std::string_view markdown) {
  const MarkdownNode document(cmark_parse_document(markdown.data(), markdown.size(), CMARK_OPT_VALIDATE_UTF8),
                              cmark_node_free);
  for (cmark_node* node : nodes_below(document.get())) make_harmless(node);
  const std::unique_ptr<char, decltype(&std::free)> markup(
      cmark_render_html(document.get(), CMARK_OPT_DEFAULT, nullptr), std::free);
  return {markup.get()};
}

}  // namespace mergebot::server::web
