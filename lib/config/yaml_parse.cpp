#include <fmt/core.h>
#include <re2/re2.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>
#include <yaml-cpp/parser.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <sstream>

#include "base/cache.hpp"
#include "base/errors.hpp"
#include "config/documents.hpp"
#include "config/yaml.hpp"
#include "config/yaml_slips.hpp"

namespace mergebot::config::yaml {
namespace {

constexpr std::size_t max_expanded_bytes = 8 * max_document_bytes;
constexpr std::size_t max_path_bytes = 100;
constexpr std::size_t max_remembered_bytes = 1 << 20;

[[noreturn]] void fail_at(int line, std::string_view cause) {
  throw InputError(fmt::format("line {}: {}", line, cause));
}

/// Builds the tree from yaml-cpp's events. Its own tree may hold cycles and keeps duplicate keys.
class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, Slips slips) : lines_(split_lines(text)), slips_(slips) {}

  [[nodiscard]] Node take_root() { return std::move(root_); }
  [[nodiscard]] int last_line() const { return last_line_; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (root_.kind == Kind::scalar && !root_.quoted) {
      fail_at(root_.line, "a colon is missing after " + shown(root_.text.substr(0, root_.text.find(' '))));
    }
    if (started_)
      fail_at(mark.line + 1, "a second document or stray text starts here; the file must hold one document");
    started_ = true;
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({.line = line_of(mark)}, anchor); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    check_tag(mark, tag);
    const int line = line_of(mark);
    if (slips_ == Slips::refused && tag == "?" && !open_.empty()) {
      const auto slip = slip_in({value, line, static_cast<std::size_t>(mark.column), next_place()}, lines_);
      if (slip) fail_at(slip->line, slip->cause);
    }
    const auto text = replace_all(valid_utf8(value), "\u00A0", " ");
    finish({.kind = Kind::scalar, .line = line, .text = text, .quoted = tag != "?", .text_line = line}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail_at(line_of(mark), "an alias is used inside its own anchor");
    charge_tree(found->second, open_.size(), line_of(mark));
    Node copy = found->second;
    copy.line = line_of(mark);
    attach(std::move(copy));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Kind::list, mark, tag, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Kind::map, mark, tag, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Collection {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key;  // that awaits its value
    std::map<std::string, int> key_lines;
    std::vector<Node> merged;  // entries brought in by `<<`
  };

  int line_of(const YAML::Mark& mark) { return last_line_ = mark.line + 1; }

  [[nodiscard]] Place next_place() const {
    if (open_.back().node.kind == Kind::list) return Place::item;
    return open_.back().key ? Place::value : Place::key;
  }

  /// An unquoted `!docs` is a tag on an empty value, which would silently drop what was meant.
  static void check_tag(const YAML::Mark& mark, const std::string& tag) {
    if (tag.empty() || tag == "?" || tag == "!" || tag.starts_with("tag:yaml.org,2002:")) return;
    fail_at(mark.line + 1, fmt::format("YAML reads {} as a tag; put text that starts with `!` in quotes", shown(tag)));
  }

  static void check_depth(std::size_t depth, int line) {
    if (depth > max_depth) fail_at(line, fmt::format("values nest more than {} deep", max_depth));
  }

  void charge(const Node& node, int line) {
    bytes_ += node.text.size() + node.key.size();
    if (++nodes_ > max_nodes || bytes_ > max_expanded_bytes) {
      fail_at(line, fmt::format("with its aliases expanded, the file is past the limit of {} values or {} bytes",
                                max_nodes, max_expanded_bytes));
    }
  }

  /// Pays for a copy before it is made.
  void charge_tree(const Node& node, std::size_t depth, int line) {
    check_depth(depth, line);
    charge(node, line);
    for (const auto& child : node.children) charge_tree(child, depth + 1, line);
  }

  void open(Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
    check_tag(mark, tag);
    check_depth(open_.size() + 1, line_of(mark));
    open_.push_back({.node = {.kind = kind, .line = line_of(mark)}, .anchor = anchor});
  }

  void close() {
    auto done = std::move(open_.back());
    open_.pop_back();
    for (auto& entry : done.merged) {
      if (done.key_lines.emplace(entry.key, entry.line).second) done.node.children.push_back(std::move(entry));
    }
    finish(std::move(done.node), done.anchor);
  }

  void finish(Node node, YAML::anchor_t anchor) {
    charge(node, node.line);
    if (anchor != YAML::NullAnchor) {
      charge_tree(node, 0, node.line);
      anchors_[anchor] = node;
    }
    attach(std::move(node));
  }

  void attach(Node node) {
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    auto& parent = open_.back();
    if (parent.node.kind == Kind::list) {
      parent.node.children.push_back(std::move(node));
    } else if (parent.key) {
      add_entry(parent, *parent.key, std::move(node));
      parent.key.reset();
    } else {
      parent.key = std::move(node);
    }
  }

  static void add_entry(Collection& map, const Node& key, Node value) {
    if (key.kind != Kind::scalar || key.text.empty()) fail_at(key.line, "a key must be plain text");
    if (const auto [first, added] = map.key_lines.emplace(key.text, key.line); !added) {
      fail_at(key.line, fmt::format("{} is given twice, first on line {}; keep one", shown(key.text), first->second));
    }
    value.line = key.line;
    if (key.text != "<<" || key.quoted) {
      value.key = key.text;
      map.node.children.push_back(std::move(value));
      return;
    }
    auto sources = value.kind == Kind::list ? std::move(value.children) : std::vector<Node>{std::move(value)};
    for (auto& source : sources) {
      if (source.kind != Kind::map) fail_at(key.line, "`<<` takes a map or a list of maps");
      std::ranges::move(source.children, std::back_inserter(map.merged));
    }
  }

  Lines lines_;
  Slips slips_;
  Node root_;
  std::vector<Collection> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
  int last_line_ = 1;
  bool started_ = false;
};

void assign_paths(Node& node) {
  for (auto& child : node.children) {
    const bool dotted = !node.path.empty() && !child.key.empty();
    child.path = shorten(node.path + (dotted ? "." : "") + child.key, max_path_bytes);
    assign_paths(child);
  }
}

/// Valid JSON is YAML but for tabs and surrogate pairs. Every line keeps its number.
std::string json_as_yaml(std::string_view json) {
  static const RE2 pair(R"(\\u([dD][89abAB]..)\\u(....))");
  constexpr std::size_t pair_bytes = 12;
  std::string text;
  for (std::size_t at = 0; at < json.size(); ++at) {
    unsigned high = 0;
    unsigned low = 0;
    if (json[at] != '\\') {
      text += json[at] == '\t' ? ' ' : json[at];
    } else if (RE2::FullMatch(std::string(json.substr(at, pair_bytes)), pair, RE2::Hex(&high), RE2::Hex(&low))) {
      text += fmt::format("\\U{:08X}", 0x10000 + ((high & 0x3FFU) << 10U) + (low & 0x3FFU));
      at += pair_bytes - 1;
    } else {
      text += json.substr(at++, 2);
    }
  }
  return text;
}

void read_events(const std::string& text, TreeBuilder& builder) {
  // yaml-cpp 0.7 takes an unclosed quote for closed if the file ends in a line break, so end it with a comment.
  std::istringstream stream(text + "#");
  YAML::Parser parser(stream);
  while (parser.HandleNextDocument(builder)) {
  }
}

bool is_read_past(int line, const std::string& text) {
  TreeBuilder builder(text, Slips::allowed);
  try {
    read_events(text, builder);
    return true;
  } catch (const YAML::Exception& error) {
    return error.mark.line + 1 > line;
  } catch (const InputError&) {
    return builder.last_line() >= line;
  }
}

/// yaml-cpp's messages name its own state, so the usual slips get words of ours.
[[noreturn]] void explain(const YAML::Exception& error, std::string_view text, int last_good_line) {
  const auto lines = split_lines(text);
  const int count = static_cast<int>(lines.size());
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    const auto is_open = [](std::string_view line) {
      return std::ranges::count(line, '"') % 2 != 0 || std::ranges::count(line, '\'') % 2 != 0;
    };
    int number = std::min(last_good_line, count);
    while (number < count && !is_open(lines.at(number - 1))) ++number;
    fail_at(number, "a quote is never closed");
  }
  if (error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW || error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW) {
    fail_at(std::min(last_good_line, count), "a comma or a closing bracket is missing, or a value needs quotes");
  }
  const int number = std::clamp(error.mark.line + 1, 1, count);
  const auto slip = slip_before(number, lines, [&](const std::string& mended) { return is_read_past(number, mended); });
  if (slip) fail_at(slip->line, slip->cause);
  const auto line = lines.at(number - 1);
  const bool follows_slashes = number > 1 && trim(lines.at(number - 2)).starts_with("//");
  const auto indentation = line.substr(0, line.find_first_not_of(" \t"));
  std::string_view hint = "check the indentation, and put text that holds `: ` in quotes";
  if (follows_slashes) {
    hint = "a comment starts with `#`, not `//`";
  } else if (contains(indentation, "\t")) {
    hint = "indent with spaces, not tabs";
  } else if (trim(line).starts_with("```")) {
    hint = "remove the Markdown fence";
  } else if (contains(error.msg, "escape") || contains(error.msg, "hex")) {
    hint = "put text that holds a backslash in single quotes";
  } else if (line.find_first_of("*@`%") != std::string_view::npos) {
    hint = "put text that starts with `*` or `@` in quotes";
  }
  fail_at(number, fmt::format("this is not valid YAML or JSON ({}); {}", one_line(error.msg), hint));
}

/// YAML forbids them, and yaml-cpp would take one for the end of the file.
void refuse_control_characters(std::string_view text) {
  const auto found = std::ranges::find_if(text, [](unsigned char c) { return c < ' ' && c != '\t' && c != '\n'; });
  if (found == text.end()) return;
  fail_at(static_cast<int>(std::count(text.begin(), found, '\n')) + 1,
          "there is a control character; save the file as UTF-8 text");
}

std::size_t bytes_held_by(const Node& node) {
  auto bytes = sizeof(Node) + node.key.size() + node.path.size() + node.text.size();
  for (const auto& child : node.children) bytes += bytes_held_by(child);
  return bytes;
}

}  // namespace

Node parse(std::string_view bytes, Slips slips) {
  if (bytes.size() > max_document_bytes) {
    throw InputError(fmt::format("the file has {} bytes, and the limit is {}", bytes.size(), max_document_bytes));
  }
  // Text that was copied from a web page is often indented with no-break spaces.
  auto text = replace_all(decode_text(bytes), "\u00A0", " ");
  refuse_control_characters(text);
  if (nlohmann::json::accept(text)) text = json_as_yaml(text);
  if (!text.ends_with('\n')) text += '\n';
  TreeBuilder builder(text, slips);
  try {
    read_events(text, builder);
  } catch (const YAML::Exception& error) {
    explain(error, text, builder.last_line());
  }
  auto root = builder.take_root();
  assign_paths(root);
  return root;
}

std::shared_ptr<const Node> parse_policy(std::string_view bytes) {
  static Cache<std::string, Node> recent(max_remembered_bytes);
  const std::string key(bytes);
  auto root = recent.find(key);
  if (!root) {
    root = std::make_shared<const Node>(parse(bytes, Slips::refused));
    recent.keep(key, root, 2 * key.size() + bytes_held_by(*root));
  }
  return root;
}

}  // namespace mergebot::config::yaml
