#include "reports/junit.hpp"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <array>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "core/diagnosis/identity.hpp"
#include "core/diagnosis/signatures.hpp"

namespace mergebot::reports {
namespace {

std::string_view attribute_of(pugi::xml_node node, const char* name) { return node.attribute(name).value(); }

std::string test_name(pugi::xml_node test) {
  const auto name = trim(attribute_of(test, "name"));
  // Jest and CTest repeat the name as the class.
  const auto group = trim(attribute_of(test, "classname"));
  return stable_name(group.empty() || group == name ? std::string(name) : fmt::format("{}.{}", group, name));
}

bool says_unexpected_pass(pugi::xml_node result) {
  const std::array<std::string_view, 3> texts{attribute_of(result, "type"), attribute_of(result, "message"),
                                              result.text().get()};
  return std::ranges::any_of(texts, [](std::string_view text) {
    return text.starts_with("[XPASS") || text.starts_with("xfail-marked test passes") ||
           text.starts_with("Unexpected success") || text.starts_with("Failed: Unexpected success") ||
           text == "UnexpectedSuccess" || contains(text.substr(0, 40), "Failing test passed");
  });
}

TestState test_state(pugi::xml_node test) {
  for (const auto* kind : {"failure", "error"}) {
    if (const auto result = test.child(kind)) {
      return says_unexpected_pass(result) ? TestState::unexpected_pass : TestState::failed;
    }
  }
  if (const auto skipped = test.child("skipped")) {
    if (says_unexpected_pass(skipped)) return TestState::unexpected_pass;
    const bool expected = contains(lower(attribute_of(skipped, "type")), "xfail") ||
                          attribute_of(skipped, "message") == "expected test failure";
    if (!expected) return TestState::skipped;
    return attribute_of(skipped, "message").starts_with("[NOTRUN]") ? TestState::skipped : TestState::expected_failure;
  }
  const auto status = attribute_of(test, "status");
  const bool left_out = status == "notrun" || status == "disabled" || attribute_of(test, "result") == "skipped";
  return left_out ? TestState::skipped : TestState::passed;
}

/// pytest lists a file that it could not import as if it were a test.
bool stands_for_a_file(pugi::xml_node test) {
  return attribute_of(test.child("error"), "message") == "collection failure";
}

/// Suites can nest to any depth, and pugixml's walk does not recurse.
class TestCollector final : public pugi::xml_tree_walker {
 public:
  TestCollector(NamedResults& results, std::size_t max_tests) : results_(results), max_tests_(max_tests) {}

  bool for_each(pugi::xml_node& node) override {
    if (std::string_view(node.name()) != "testcase" || stands_for_a_file(node)) return true;
    if (const auto name = test_name(node); !name.empty()) add_result(results_, name, test_state(node));
    return results_.size() <= max_tests_;
  }

 private:
  NamedResults& results_;
  std::size_t max_tests_;
};

class FailureCollector final : public pugi::xml_tree_walker {
 public:
  bool for_each(pugi::xml_node& node) override {
    const std::string_view tag = node.name();
    if (tag == "testsuite" && !node.child("testsuite")) claimed_ += claimed_by(node);
    if (tag != "failure" && tag != "error") return true;
    const auto owner = node.parent();
    const bool is_test = std::string_view(owner.name()) == "testcase" && !stands_for_a_file(owner);
    const auto name = test_name(owner);
    ++found_;
    unnamed_ = unnamed_ || name.empty() || !is_test;
    identity_.add(name, is_test ? Identity::Kind::test : Identity::Kind::error);
    if (line_.empty()) {
      const auto message = split_lines(trim(node.attribute("message").as_string(node.text().get())));
      line_ = fmt::format("FAILED {}{}{}", name, message.empty() ? "" : " - ", message.empty() ? "" : message.front());
    }
    return true;
  }

  [[nodiscard]] JobFailures failures(pugi::xml_node root) const {
    JobFailures failures{.line = shorten(one_line(line_), 500),
                         .incomplete = unnamed_ || std::max(claimed_, claimed_by(root)) > found_};
    identity_.write_to(failures);
    failures.only_tests = !failures.incomplete && !failures.tests.empty();
    return failures;
  }

 private:
  static std::int64_t claimed_by(pugi::xml_node suite) {
    return std::int64_t{suite.attribute("failures").as_uint()} + suite.attribute("errors").as_uint();
  }

  Identity identity_;
  std::string line_;
  std::int64_t claimed_ = 0;
  std::int64_t found_ = 0;
  bool unnamed_ = false;  // something failed that is no test, and may have kept tests from running
};

/// False if it is another kind of XML. The document lives in `xml`.
bool parse_report(const std::string& file, std::string& xml, const ReportLimits& limits, pugi::xml_document& document) {
  const auto markup = std::ranges::count(xml, '<') + std::ranges::count(xml, '=');
  if (std::cmp_greater(markup, limits.markup)) {
    throw InputError(fmt::format("{} has more than the limit of {} tags and attributes", file, limits.markup));
  }
  if (const auto parsed = document.load_buffer_inplace(xml.data(), xml.size()); !parsed) {
    throw InputError(fmt::format("{} is not valid XML ({} at byte {})", file, parsed.description(), parsed.offset));
  }
  const std::string_view root = document.document_element().name();
  return root == "testsuites" || root == "testsuite";
}

/// False if it is another kind of XML.
bool add_report(const std::string& file, std::string xml, const ReportLimits& limits, NamedResults& results) {
  pugi::xml_document document;
  if (!parse_report(file, xml, limits, document)) return false;
  TestCollector collector(results, limits.tests);
  if (!document.traverse(collector))
    throw InputError(fmt::format("it lists more than the limit of {} tests", limits.tests));
  return true;
}

}  // namespace

NamedResults read_test_reports(std::string_view zip, const ReportLimits& limits) {
  NamedResults results;
  // An artifact that was uploaded with `archive: false` is the bare file.
  if (!zip.starts_with("PK") && contains(zip, "<testsuite") && add_report("it", std::string(zip), limits, results)) {
    return results;
  }
  bool found = false;
  for_each_file(zip, ".xml", limits.archive, [&](const std::string& file, std::string xml) {
    found = add_report(file, std::move(xml), limits, results) || found;
  });
  if (!found) throw InputError("it holds no JUnit XML file");
  return results;
}

JobFailures failures_in_junit(std::string xml, const ReportLimits& limits) {
  pugi::xml_document document;
  if (!parse_report("the report", xml, limits, document)) {
    throw InputError("the report is XML, but not JUnit: its root must be <testsuites> or <testsuite>");
  }
  FailureCollector collector;
  document.traverse(collector);
  return collector.failures(document.document_element());
}

}  // namespace mergebot::reports
