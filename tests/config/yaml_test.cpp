#include "config/yaml.hpp"

#include <catch2/catch.hpp>

#include <random>

#include "base/errors.hpp"
#include "config/documents.hpp"

namespace mergebot::config {
namespace {

std::string outline(const yaml::Node& node) {
  Strings parts;
  for (const auto& child : node.children) parts.push_back((child.key.empty() ? "" : child.key + "=") + outline(child));
  if (node.kind == yaml::Kind::list) return "[" + join(parts, " ") + "]";
  if (node.kind == yaml::Kind::map) return "{" + join(parts, " ") + "}";
  return node.is_null() ? "~" : node.text;
}

std::string utf16_bytes(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit / 256 : unit % 256);
    bytes += static_cast<char>(big_endian ? unit % 256 : unit / 256);
  }
  return bytes;
}

TEST_CASE("a document reads the same however it was saved") {
  const auto bytes =
      GENERATE(as<std::string>{}, "a: [é€, 🚀]\nb: 1\n",
               "\xEF\xBB\xBF"
               "a: [é€, 🚀]\r\nb: 1",
               "a: [é€, 🚀]\rb: 1\r", "# note\n---\na:\n- é€ # why\n- 🚀\n\nb: 1\n...\n",
               "{\n\t\"a\":\t[\"\\u00e9\\u20ac\",\n\t\t\"\\ud83d\\uDE80\"],\n\t\"b\":1\n}\n",
               utf16_bytes(u"\uFEFFa: [é€, 🚀]\r\nb: 1", false), utf16_bytes(u"\uFEFFa: [é€, 🚀]\nb: 1", true),
               utf16_bytes(u"a: [é€, 🚀]\nb: 1", false), utf16_bytes(u"a: [é€, 🚀]\nb: 1", true));
  CAPTURE(bytes);
  CHECK(outline(yaml::parse(bytes)) == "{a=[é€ 🚀] b=1}");
}

TEST_CASE("anchors, merge keys and escapes") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"", "~"},
      {"# nothing\n", "~"},
      {"a:\n\u00A0\u00A0b:\u00A0c\u00A0d", "{a={b=c d}}"},
      {"a: &x [1, 2]\nb: *x", "{a=[1 2] b=[1 2]}"},
      {"- &x {a: 1, b: 2}\n- {b: 3, <<: *x}", "[{a=1 b=2} {b=3 a=1}]"},
      {"- &x {a: 1}\n- &y {a: 2, b: 2}\n- <<: [*x, *y]", "[{a=1} {a=2 b=2} {a=1 b=2}]"},
      {R"({"<<": "null", "b": null})", "{<<=null b=~}"},
      {R"(["\\ud83d\\ude80", "a\/b"])", R"([\ud83d\ude80 a/b])"},
      {"a: |\n  text\n", "{a=text\n}"},
  }));
  CHECK(outline(yaml::parse(text)) == expected);
}

TEST_CASE("a broken document is refused with its line and cause") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"a: 1\nb: 2\na: 3\n", "line 3: `a` is given twice, first on line 1"},
      {"{\"a\": 1,\n\"a\": 2}", "line 2: `a` is given twice"},
      {"a: 1\n---\nb: 2\n", "line 2: a second document"},
      {",", "line 1: a second document"},
      {"a: 1\nb: \"open\nc: 3\n", "line 2: a quote is never closed"},
      {"a: 1\nb: [x, y\n", "line 2: a comma or a closing bracket is missing"},
      {"a:\n\tb: 1\n", "indent with spaces"},
      {"a:\n- *.md\n", "starts with `*` or `@` in quotes"},
      {"a: \"\\d+\"\n", "in single quotes"},
      {"a:\n- !docs\n", "line 2: YAML reads `!docs` as a tag"},
      {"```yaml\na: 1\n```", "remove the Markdown fence"},
      {"// why\na: 1", "a comment starts with `#`"},
      {"&a [*a]", "line 1: an alias is used inside its own anchor"},
      {"<<: text", "line 1: `<<` takes a map"},
      {"[a]: b", "line 1: a key must be plain text"},
      {"a: 1\nb: caf\xE9\n", "line 2: this is neither UTF-8 nor UTF-16"},
      {"a: 1\n\x04"
       "b: 2\n",
       "line 2: there is a control character"},
      {utf16_bytes(u"a: 🚀", false).substr(0, 8), "line 1: this is neither"},
      {std::string("a: 1\n\0b: 2", 10), "line 2: there is a control character"},
      {utf16_bytes(u"a: \xD800 x", false), "line 1: this is neither"},
  }));
  CHECK_THROWS_WITH(yaml::parse(text), Catch::Contains(expected));
}

TEST_CASE("a slip of the hand is reported on its own line") {
  const auto [text, expected] = GENERATE(table<std::string, std::string>({
      {"a:\n  - docs\n   - src\n",
       "line 3: this list item is indented too far, so YAML joins it to the text on line 2"},
      {"a:\n- é\n\n - -src\nb: 1", "line 4: this list item is indented too far"},
      {"a:\n  - 'docs'\n   - 'src'\n", "line 3: this list item is not indented like the one on line 2"},
      {"a:\n  - docs # why\n   - src\n", "line 3: this list item is not indented like the one on line 2"},
      {"a:\n   - docs\n  - src\n", "line 3: this list item is not indented like the one on line 2"},
      {"a:\n  - docs\n    src\n", "line 3: a `- ` or a comma is missing"},
      {"a: [docs\n    src]\n", "line 2: a `- ` or a comma is missing"},
      {"- name: a\n  patterns\n    - b\n    - c\n    - d\n    - e\n  approved_by: f\n",
       "line 2: a colon is missing after `patterns`"},
      {"- name: a\n  patterns\n  - b\n  - c\n  approved_by: f\n", "line 2: a colon is missing after `patterns`"},
      {"- name: a\n  patterns\n    - b\n    - c\n", "line 2: a colon is missing after `patterns`"},
      {"- name: a\n  patterns [b]\n- name: c\n", "line 2: a colon is missing after `patterns`"},
      {"- name Core team\n  patterns: [b]\n", "line 1: a colon is missing after `name`"},
      {"merge\n\n  # why\n  method: push\n", "line 1: a colon is missing after `merge`"},
      {"merge\n  method: push\nlabels\n  blocking: a\n", "line 1: a colon is missing after `merge`"},
      {"labels:\n  blocking\n    - a\n", "line 2: a colon is missing after `blocking`"},
      {"a:\n  b:c\n  d: e\n", "line 2: a space is missing after `b:`"},
  }));
  CAPTURE(text);
  CHECK_THROWS_WITH(yaml::parse(text, yaml::Slips::refused), Catch::StartsWith(expected));
}

TEST_CASE("text that was folded on purpose is no slip") {
  CHECK(outline(yaml::parse("- a\n  - b")) == "[a - b]");
  const std::string words(70, 'x');
  CHECK(outline(yaml::parse("- " + words + "\n  y\n", yaml::Slips::refused)) == "[" + words + " y]");
  CHECK(outline(yaml::parse("a: b\n  c\nd: |\n  - e\n   - f\ng: [h - i]", yaml::Slips::refused)) ==
        "{a=b c d=- e\n - f\n g=[h - i]}");
}

TEST_CASE("size, depth and expansion are bounded") {
  CHECK(yaml::parse(std::string(max_document_bytes, '#')).is_null());
  CHECK_THROWS_WITH(yaml::parse(std::string(max_document_bytes + 1, '#')), Catch::Contains("the limit is"));
  CHECK_NOTHROW(yaml::parse(std::string(yaml::max_depth, '[') + std::string(yaml::max_depth, ']')));
  CHECK_THROWS_WITH(yaml::parse(std::string(5000, '[')), Catch::Contains("nest more than"));

  const auto chain = [](std::size_t width, int length) {
    std::string text = "- &n0 x\n";
    for (int i = 1; i < length; ++i) {
      text += "- &n" + std::to_string(i) + " [" + join(Strings(width, "*n" + std::to_string(i - 1)), ", ") + "]\n";
    }
    return text;
  };
  CHECK_THROWS_WITH(yaml::parse(chain(9, 12)), Catch::Contains("aliases expanded"));
  CHECK_THROWS_WITH(yaml::parse(chain(1, 50)), Catch::Contains("nest more than"));
  CHECK_THROWS_WITH(yaml::parse("- &a " + std::string(100'000, 'x') + "\n- [" + join(Strings(100, "*a"), ", ") + "]"),
                    Catch::Contains("aliases expanded"));
}

TEST_CASE("any text gives a tree or an error that names a line") {
  const Strings pieces{"a",  ": ", "- ", "\n", "  ", "\t", "[",   "]",   "{", "}", ",",  "\"", "'", "&x ",
                       "*x", "<<", "? ", "|",  ">",  "#",  "---", "...", "%", "!", "\\", "é",  "~"};
  std::mt19937 random(7);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) text += pieces[random() % pieces.size()];
    CAPTURE(text);
    try {
      const auto tree = outline(yaml::parse(text, yaml::Slips::refused));
      CHECK(outline(yaml::parse(replace_all(text, "\n", "\r\n"))) == tree);
    } catch (const InputError& error) {
      CHECK_THAT(error.what(), Catch::StartsWith("line "));
    }
  }
}

}  // namespace
}  // namespace mergebot::config
