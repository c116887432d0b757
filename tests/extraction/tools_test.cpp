#include <catch2/catch.hpp>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <vector>

#include "core/diagnosis/tool_entry.hpp"
#include "extraction/extract.hpp"

namespace mergebot {
namespace {

struct ToolSample {
  std::string tool;
  std::string log;
  std::string reading;
};

std::vector<ToolSample> tool_samples() {
  std::vector<ToolSample> samples;
  for (const auto& file : std::filesystem::recursive_directory_iterator(MERGEBOT_TOOL_ENTRIES)) {
    if (file.path().extension() != ".tool") continue;
    std::ifstream stream(file.path());
    const std::string text(std::istreambuf_iterator<char>(stream), {});
    for (const auto section : split(text, "\n== ")) {
      const auto body = section.substr(section.find('\n') + 1);
      if (section.starts_with("sample")) samples.push_back({file.path().stem(), std::string(body), ""});
      if (section.starts_with("reading")) samples.back().reading = trim(body);
    }
  }
  return samples;
}

std::string reading_in_words(const JobFailures& failures) {
  auto text = "line: " + failures.line;
  for (const auto& test : failures.tests) text += "\ntest: " + test;
  for (const auto& error : failures.errors) text += "\nerror: " + error;
  if (failures.only_tests) text += "\nonly tests";
  return text;
}

}  // namespace

TEST_CASE("each tool's samples read as its entry says, with timestamps or without") {
  const auto samples = tool_samples();
  for (const auto& sample : samples) {
    CAPTURE(sample.tool);
    for (const auto& found : {extract_plain(sample.log), extract(sample.log)}) {
      CHECK(reading_in_words(found) == sample.reading);
      CHECK_FALSE(found.signatures.empty());
      CHECK_FALSE(found.incomplete);
    }
  }
  for (const auto& entry : tool_entries()) {
    CAPTURE(entry.name);
    CHECK(std::ranges::count(samples, entry.name, &ToolSample::tool) > 0);
  }
}

TEST_CASE("an entry that cannot be read is refused with its line") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"# Shop\ntset: x", "shop.tool, line 2: `tset` is unknown"},
      {"test rank=first: x", "shop.tool, line 1: `first` is unknown"},
      {"test twice: x", "shop.tool, line 1: `twice` is unknown"},
      {"test x", "shop.tool, line 1: `: ` is missing"},
  }));
  CHECK_THROWS_WITH(parse_tool_entry("shop", text), message);
}

}  // namespace mergebot
