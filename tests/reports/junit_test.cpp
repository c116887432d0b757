#include "reports/junit.hpp"

#include <zip.h>
#include <catch2/catch.hpp>

#include <fstream>
#include <map>
#include <sstream>

#include "base/errors.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::reports {
namespace {

std::string zipped(const std::map<std::string, std::string>& files) {
  const testing::TemporaryDirectory directory;
  const auto path = directory.path() / "reports.zip";
  auto* archive = zip_open(path.c_str(), ZIP_CREATE, nullptr);
  for (const auto& [name, text] : files) {
    REQUIRE(zip_file_add(archive, name.c_str(), zip_source_buffer(archive, text.data(), text.size(), 0), 0) >= 0);
  }
  REQUIRE(zip_close(archive) == 0);
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

NamedResults results_in(const std::string& xml) { return read_test_reports(zipped({{"out/report.xml", xml}})); }

std::string refusal_of(const std::string& zip, const ReportLimits& limits = {}) {
  try {
    return "it was read, with " + std::to_string(read_test_reports(zip, limits).size()) + " tests";
  } catch (const InputError& error) {
    return error.what();
  }
}

const std::string two_tests = R"(<testsuite><testcase name="a"/><testcase name="b"/></testsuite>)";

}  // namespace

using enum TestState;

TEST_CASE("pytest's report is read") {
  CHECK(results_in(R"x(<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">
    <testcase classname="" name="test_q"><error message="collection failure">ImportError</error></testcase>
    <testcase classname="t" name="test_p[a - b]"><failure message="ValueError: no">x</failure></testcase>
    <testcase classname="t" name="test_xf"><skipped type="pytest.xfail" message="bug" /></testcase>
    <testcase classname="t" name="test_never"><skipped type="pytest.xfail" message="[NOTRUN] hangs" /></testcase>
    <testcase classname="t" name="test_ok" time="0.001" />
    <testcase classname="t" name="test_xs"><failure message="[XPASS(strict)] bug">[XPASS(strict)] bug</failure></testcase>
    <testcase classname="t" name="test_s"><skipped type="pytest.skip" message="no device">t.py:11</skipped></testcase>
    <testcase classname="t.T" name="test_u"><failure message="Unexpected success">Unexpected success</failure></testcase>
    </testsuite></testsuites>)x") == NamedResults{{"t.test_p[a - b]", failed},
                                                  {"t.test_xf", expected_failure},
                                                  {"t.test_never", skipped},
                                                  {"t.test_ok", passed},
                                                  {"t.test_xs", unexpected_pass},
                                                  {"t.test_s", skipped},
                                                  {"t.T.test_u", unexpected_pass}});
}

TEST_CASE("GoogleTest's report is read") {
  CHECK(
      results_in(R"(<testsuites name="AllTests"><testsuite name="L">
    <testcase name="Sums" status="run" result="completed" classname="L"><failure message="g.cpp:2" type=""><![CDATA[<3]]></failure></testcase>
    <testcase name="Skips" status="run" result="skipped" classname="L"><skipped message="no device"/></testcase>
    <testcase name="DISABLED_Old" status="notrun" result="suppressed" classname="L" />
    <testcase name="Even/1" value_param="2" status="run" result="completed" classname="Small/P" />
    </testsuite></testsuites>)") ==
      NamedResults{{"L.Sums", failed}, {"L.Skips", skipped}, {"L.DISABLED_Old", skipped}, {"Small/P.Even/1", passed}});
}

TEST_CASE("Surefire's report is read") {
  CHECK(results_in(R"(<testsuite name="s.C"><properties><property name="java.version" value="17"/></properties>
    <testcase name="pays" classname="s.C"><error type="java.lang.IllegalStateException"/></testcase>
    <testcase name="races" classname="s.C"><flakyFailure type="java.lang.AssertionError"/></testcase>
    <testcase name="later" classname="s.C"><skipped message="later"/></testcase></testsuite>)") ==
        NamedResults{{"s.C.pays", failed}, {"s.C.races", passed}, {"s.C.later", skipped}});
}

TEST_CASE("Jest's report is read") {
  CHECK(results_in(R"(<testsuites name="jest tests"><testsuite name="cart">
    <testcase classname="cart later" name="cart later"><skipped/></testcase>
    <testcase classname="cart known" name="cart known"><failure>Error: Failing test passed even though</failure></testcase>
    <testcase classname=" ok" name=" ok">
    </testcase></testsuite></testsuites>)") ==
        NamedResults{{"cart later", skipped}, {"cart known", unexpected_pass}, {"ok", passed}});
}

TEST_CASE("the files of an artifact are read as one") {
  const auto zip = zipped({{"1.XML", two_tests},
                           {"2.xml", R"(<testsuite><testcase name="a"><skipped/></testcase></testsuite>)"},
                           {"coverage.xml", R"(<coverage><testcase name="c"/></coverage>)"},
                           {"log.txt", "<"}});
  CHECK(read_test_reports(zip) == NamedResults{{"a", passed}, {"b", passed}});
}

TEST_CASE("suites may nest deeply, and entities are not expanded") {
  std::string opening;
  std::string closing;
  for (int depth = 0; depth < 50'000; ++depth) {
    opening += "<testsuite>";
    closing += "</testsuite>";
  }
  CHECK(results_in(R"(<!DOCTYPE t [<!ENTITY e "more">]>)" + opening + R"(<testcase name="&e;"/>)" + closing) ==
        NamedResults{{"&e;", passed}});
}

TEST_CASE("an artifact that is broken or too large is refused whole, with the cause") {
  using Catch::Contains;
  const auto zip = zipped({{"a.xml", two_tests}, {"b.xml", two_tests}});
  CHECK(read_test_reports("<testsuite><testcase classname='a' name='b'/></testsuite>").size() == 1);
  CHECK_THAT(refusal_of("<html>"), Contains("not a readable zip"));
  CHECK_THAT(refusal_of(zip.substr(0, zip.size() / 2)), Contains("not a readable zip"));
  auto damaged = zip;
  damaged[45] = static_cast<char>(~damaged[45]);
  CHECK_THAT(refusal_of(damaged), Contains("a.xml is damaged"));
  CHECK_THAT(refusal_of(zipped({{"a.xml", two_tests}, {"b.xml", two_tests.substr(0, 40)}})),
             Contains("b.xml is not valid XML"));
  CHECK_THAT(refusal_of(zipped({{"log.txt", "x"}})), Contains("no JUnit XML"));
  CHECK_THAT(refusal_of(zip, {.archive = {.entries = 1}}), Contains("limit of 1 files"));
  CHECK_THAT(refusal_of(zip, {.archive = {.file_bytes = 20}}), Contains("a.xml is larger than the limit of 20"));
  CHECK_THAT(refusal_of(zip, {.archive = {.total_bytes = 100}}), Contains("unpacks to more"));
  CHECK_THAT(refusal_of(zip, {.tests = 1}), Contains("limit of 1 tests"));
  CHECK_THAT(refusal_of(zip, {.markup = 3}), Contains("tags and attributes"));
}

}  // namespace mergebot::reports
