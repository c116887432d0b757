#include "core/diagnosis/quarantine.hpp"

#include <catch2/catch.hpp>

#include "core/diagnosis/sent_reports.hpp"

namespace mergebot {

TEST_CASE("a quarantined name is a test's whole name or its last parts") {
  const auto [name, test, named] = GENERATE(table<std::string, std::string, bool>({
      {"test_sum", "tests/test_math.py::test_sum", true},
      {"test_sum", "tests/test_math.py::Math::test_sum[1-2]", true},
      {"test_math.py::test_sum", "tests/test_math.py::test_sum", true},
      {"test_sum*", "t.py::test_sum_of_squares", true},
      {"test_sum", "test_sum (shop.Math.test_sum)", true},
      {"test_sum (__main__.Math)", "t.py::Math::test_sum", true},
      {"test_sum (__main__.Math)", "test_sum (shop.Math.test_sum)", true},
      {"adds", "shop.CartTest.adds", true},
      {"adds", "CartTest > adds()", true},
      {"cart › adds", "src/cart.test.js: cart › adds", true},
      {"TestSum", "TestSum/empty", true},
      {"test_sum", "t.py::test_sum_of_squares", false},
      {"test_sum", "t.py::test_check_test_sum", false},
      {"test_sum", "test_sum.py::test_product", false},
      {"test_sum", "t.py::test_run[a::test_sum]", false},
      {"test_sum[1]", "t.py::test_sum[2]", false},
      {"test_sum (__main__.Math)", "t.py::Money::test_sum", false},
      {"adds", "cart never adds", false},
      {"empty", "TestSum/empty", false},
      {"TestSum/empty", "TestSum", false},
  }));
  CAPTURE(name, test);
  CHECK(names_test(name, test) == named);
}

TEST_CASE("a job is quarantined only if every failure is a marked test") {
  const std::vector<QuarantineMark> marks{{"TestSum/empty", 4}, {"TestTax"}};
  CHECK(marks_covering({.tests = {"TestSum", "TestSum/empty", "TestTax"}, .only_tests = true}, marks) == marks);
  CHECK_FALSE(wholly_quarantined({.tests = {"TestSum", "TestSum/empty", "TestSum/full"}, .only_tests = true}, marks));
  CHECK_FALSE(wholly_quarantined({.tests = {"TestSum", "TestTax"}, .only_tests = true}, marks));
  CHECK_FALSE(wholly_quarantined({.tests = {"TestTax"}, .errors = {"a.go: undefined: tax"}}, marks));
  CHECK_FALSE(wholly_quarantined({.incomplete = true, .tests = {"TestTax"}, .only_tests = true}, marks));
}

TEST_CASE("a PR says in many ways that it fixes an issue") {
  const auto [text, issues] = GENERATE(table<std::string, std::vector<int>>({
      {"Fixes #12", {12}},
      {"closes: #3, #4 and acme/widgets#5", {3, 4, 5}},
      {"**Resolved** https://forge.test/acme/widgets/issues/7\r\nfix #8", {7, 8}},
      {"See #12, which has a prefix #13", {}},
  }));
  CAPTURE(text);
  CHECK(issues_said_fixed(text) == issues);
}

TEST_CASE("a test that a PR says it fixes is found behind any other mark") {
  const std::vector<QuarantineMark> marks{{"test_*"}, {"test_a", 4}, {"other", 5}};
  CHECK(mark_said_fixed({.tests = {"t.py::test_a"}}, marks, {4}) == &marks[1]);
  CHECK(mark_said_fixed({.tests = {"t.py::test_a"}}, marks, {5}) == nullptr);
}

TEST_CASE("the issue that is offered for a test quarantines it, however long its name") {
  const std::string test = GENERATE(std::string("t.py::test_a[1]"), "t.py::test_" + std::string(280, 'x'));
  const auto title = disabling_title(test);
  CHECK(title.size() < 255);
  CHECK(names_test(test_called_disabled({.title = title}).value(), test));
}

TEST_CASE("a report belongs to the attempt during or after which it came") {
  // "p" is a pending status, "f" a finished one, and "R" the report. The last status is the one that is judged.
  const auto [story, belongs] = GENERATE(table<std::string, bool>({{"Rf", true},
                                                                   {"Rpf", true},
                                                                   {"pRpf", true},
                                                                   {"pfR", true},
                                                                   {"pfpRf", true},
                                                                   {"fRf", true},
                                                                   {"Rff", false},
                                                                   {"pRfpf", false},
                                                                   {"pfRpf", false}}));
  CAPTURE(story);
  std::vector<ReportedAttempt> attempts;
  SentReport report{{.line = "FAILED a"}};
  for (const char event : story) {
    if (event == 'R') {
      report.newest_attempt = std::ssize(attempts);
    } else {
      attempts.push_back({std::ssize(attempts) + 1, event == 'f'});
    }
  }
  CHECK(failures_reported({report}, attempts, attempts.back().id).has_value() == belongs);
}

TEST_CASE("the reports of one check add up") {
  const SentReport test{{.line = "FAILED a", .signatures = {"a"}, .tests = {"a"}, .only_tests = true}};
  const SentReport build{{.line = "error: b", .signatures = {"b"}, .errors = {"b"}}};
  const SentReport generic{{.line = "exit code 1"}};
  const auto sum = [](const std::vector<SentReport>& reports) { return failures_reported(reports, {}, 1).value(); };
  CHECK(sum({generic, test}).line == "FAILED a");
  CHECK(sum({generic, test}).incomplete);
  CHECK(sum({SentReport{}, test}).only_tests);
  CHECK_FALSE(sum({test, build}).only_tests);
  CHECK(sum({test, build, test}).signatures == Strings{"a", "a (2 times)", "b"});
  CHECK(sum({test, {{.incomplete = true}}}).incomplete);
}

}  // namespace mergebot
