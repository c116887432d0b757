#include <rapidcheck.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <utility>
#include <vector>

#include "extraction/extract.hpp"

namespace mergebot {

TEST_CASE("a new failure does not hide behind a known one") {
  REQUIRE(excusable(known_failure + exit_one, known_failure + exit_one));
  const std::string added = GENERATE(
      "FAILED t.py::test_new - AssertionError: wrong total", "FAILED t.py::test_old - TypeError: x\nE   TypeError: x",
      "a.cpp:3:1: error: expected ';'", "ImportError: cannot import name 'tax'", "FAILED: gen/table.inc",
      "./run.sh: line 4:  812 Segmentation fault      (core dumped) ./unit", "Fatal Python error: Aborted",
      "terminate called after throwing an instance of 'int'", "##[error]The upload was refused",
      "./run.sh: line 9: lint: command not found", "panic: runtime error: index out of range");
  CAPTURE(added);
  CHECK_FALSE(excusable(known_failure + added + "\n" + exit_one, known_failure + exit_one));
}

TEST_CASE("failures that look alike stay apart") {
  const std::string long_name(400, 'x');
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"FAILED t.py::test_a[0.5]", "FAILED t.py::test_a[0.7]"},
      {"FAILED t.py::test_a[10s]", "FAILED t.py::test_a[20s]"},
      {"FAILED t.py::test_a[0xdeadbeef]", "FAILED t.py::test_a[0xcafebabe]"},
      {"FAILED t.py::test_" + long_name + "1", "FAILED t.py::test_" + long_name + "2"},
      {"[  FAILED  ] S/P.Even/0", "[  FAILED  ] S/P.Even/1"},
      {"/tmp/build/a.cpp:1:1: error: no", "/tmp/build/b.cpp:1:1: error: no"},
      {"  File \"a.py\", line 1, in f\nAssertionError", "  File \"a.py\", line 9, in g\nAssertionError"},
      {"OSError: [Errno 2] no", "OSError: [Errno 13] no"},
      {"--- FAIL: TestNew (0s)\nFAIL\tshop/a\t0.1s", "--- FAIL: TestNew (0s)\nFAIL\tshop/b\t0.1s"},
  };
  for (const auto& [one, other] : pairs) {
    CAPTURE(one);
    CHECK(excusable(one, one));
    CHECK_FALSE(excusable(one, other));
  }
}

TEST_CASE("one failure has the same signatures in any run, shard or runner") {
  const std::vector<std::pair<std::string, std::string>> pairs{
      {"FAILED [3.10s] t.py::test_a - assert 3 == 4", "[gw1] [ 5%] FAILED t.py::test_a"},
      {"3/9 Test #3: A.sums ....***Failed 0.10 sec", "12/40 Test #77: A.sums .........***Failed   12.00 sec"},
      {"/home/runner/work/s/s/a.cpp:3:1: error: no", "/opt/runner-7/_work/s/s/a.cpp:19:5: error: no"},
      {"/var/lib/jenkins/workspace/s_PR-7@2/a.cpp:3:1: error: no",
       "/var/lib/jenkins/workspace/s_main/a.cpp:3:1: error: no"},
      {"/var/lib/buildkite-agent/builds/host-1/acme/s/a.cpp:3:1: error: no", "a.cpp:3:1: error: no"},
      {"/__w/s/s/a.cpp:3:1: error: no", "a.cpp:3:1: error: no"},
      {"TypeError: <Cart at 0x7f3a2c001d90> is odd", "TypeError: <Cart at 0x55d0c8a4> is odd"},
      {"OSError: no /tmp/pytest-of-ci/pytest-3/out.db", "OSError: no /tmp/pytest-of-root/pytest-41/out.db"},
      {"OSError: no '/tmp/tmpa81x_k2p'", "OSError: no '/tmp/tmpzz0q91mm'"},
      {"RuntimeError: process 812 died after 3.5s", "RuntimeError: process 90211 died after 12 seconds"},
      {"RuntimeError: ops 1/4 failed at 2026-01-31 09:30:00", "RuntimeError: ops 3/5 failed at 2026-02-01 11:02:59"},
      {"[rank0]: OSError: 127.0.0.1:40112 refused", "[rank3]: OSError: 10.1.0.7:39001 refused"},
      {"ValueError: off by 0.0312, limit 0.01", "ValueError: off by 1.5e-02, limit 0.01"},
      {"KeyError: 0b8f6c1e-4a52-4c0e-9d3b-7f1a2b3c4d5e", "KeyError: 9c1d2e3f-0000-4abc-8def-123456789abc"},
  };
  for (const auto& [one, other] : pairs) {
    CAPTURE(one);
    CHECK_FALSE(extract(one).signatures.empty());
    CHECK(extract(one).signatures == extract(other).signatures);
  }
}

TEST_CASE("a generic line is shown, and is no evidence") {
  const std::string line = GENERATE(
      "make: *** [Makefile:4: all] Error 2", "ninja: build stopped: subcommand failed.", "FAILED: gen/table.inc",
      "Error: Tests failed", "Segmentation fault (core dumped)", "TimeoutError: timed out",
      "subprocess.CalledProcessError: Command 'make' returned non-zero exit status 2.",
      "RuntimeError: the command ended with exit code 3", "RuntimeError: test_ops 1/4 failed!");
  const auto found = extract(line + "\n" + exit_one);
  CHECK(found.line == line);
  CHECK(found.signatures.empty());
  CHECK(extract(exit_one).line == "Process completed with exit code 1.");
  CHECK(extract(exit_one, {"exit code"}).signatures.empty());
  CHECK(extract("all is well").line.empty());
}

TEST_CASE("a job that was cut short is incomplete") {
  const std::string ending =
      GENERATE("##[error]The operation was canceled.", "##[error]The action 'Test' has timed out after 30 minutes.",
               "##[error]The job has exceeded the maximum execution time of 6h0m0s",
               "panic: test timed out after 10m0s", "##[error]Process completed with exit code 137.",
               "!!!!!!! KeyboardInterrupt !!!!!!!", "!!!!!!! stopping after 1 failures !!!!!!!",
               "5/5 Test #5: slow .......***Timeout   0.21 sec", "Segmentation fault (core dumped)");
  CAPTURE(ending);
  const auto found = extract(known_failure + ending);
  CHECK(found.incomplete);
  CHECK_FALSE(found.runner_lost);
  CHECK(includes(found.signatures, "t.py::test_old"));
}

TEST_CASE("only the runner can say that it is lost") {
  const std::string words = GENERATE("The runner has received a shutdown signal.",
                                     "The self-hosted runner: gpu-7 lost communication with the server.");
  const auto found = extract(known_failure + "##[error]" + words);
  CHECK(found.runner_lost);
  CHECK(found.incomplete);
  CHECK(found.line == words);
  CHECK(extract_plain(words).runner_lost);
  CHECK_FALSE(extract(words).runner_lost);
}

TEST_CASE("steps are told apart") {
  SECTION("an echoed script or input is not output") {
    const std::string echo = GENERATE("\x1b[36;1mValueError: echoed\x1b[0m\n", "with:\n  text: |\nValueError: echoed\n",
                                      "ValueError: echoed\nshell: bash {0}\n");
    CHECK(extract("##[group]Run it\n" + echo + "##[endgroup]\n" + exit_one).signatures.empty());
  }
  SECTION("a script's own group called Run is output") {
    CHECK(extract("##[group]Run tests\n" + known_failure + "##[endgroup]\n").signatures == Strings{"t.py::test_old"});
  }
  SECTION("an exception in a step that passed is no evidence") {
    const auto log = step("probe", "OSError: no GPU\n") + step("make", exit_one) + step("clean", "KeyError: 'x'\n");
    CHECK(extract(log).signatures.empty());
    CHECK(extract(log).line == "make: Process completed with exit code 1.");
  }
  SECTION("a failing test is shown if a later step reports it, and excuses nothing") {
    const auto found = extract(step("pytest || true", known_failure) + step("report", "##[error]1 test failed\n"));
    CHECK(found.signatures.empty());
    CHECK(found.line + "\n" == known_failure);
  }
  SECTION("a step that fails without a reason does not hide behind another") {
    CHECK(extract(step("pytest", known_failure + exit_one) + step("lint", exit_one)).incomplete);
  }
}

TEST_CASE("a repository's patterns rank first, in their order") {
  const auto found = extract(known_failure + "drift in model a\nPANIC 0x7f3a2c001d90\ndrift in model b\n",
                             {"(", "^PANIC", "in model"});
  CHECK(found.line == "PANIC 0x7f3a2c001d90");
  CHECK(found.signatures == Strings{"PANIC <address>", "drift in model a", "drift in model b", "t.py::test_old"});
}

TEST_CASE("an annotation on a file is evidence, and the same words in a log are not") {
  CHECK(extract_plain("src/a.py: unused import").signatures == Strings{"src/a.py: unused import"});
  CHECK(extract("src/a.py: unused import").signatures.empty());
}

TEST_CASE("what is kept of a log is bounded") {
  std::string many;
  for (int number = 0; number < 1000; ++number) many += "--- FAIL: Test" + std::to_string(number) + "\n";
  CHECK_FALSE(extract(many + many).incomplete);
  const auto too_many = extract(many + known_failure);
  CHECK(too_many.incomplete);
  CHECK(too_many.signatures.size() == 1000);

  const auto endless = extract("ValueError: \xFF" + std::string(100'000, 'z') + "\n" + known_failure);
  REQUIRE(endless.signatures.size() == 2);
  CHECK(endless.signatures[0].size() < 400);
  CHECK(valid_utf8(endless.signatures[0]) == endless.signatures[0]);
  CHECK(extract("ValueError: " + std::string(100'000, 'z')).line.size() <= 500);
}

TEST_CASE("the result does not depend on how the log is cut into pieces") {
  const Strings parts{known_failure,
                      exit_one,
                      "\r",
                      "\n",
                      "\x1b[31m",
                      "\x1b",
                      "\x1b]8;;",
                      "\xFF",
                      "KeyError: 'k'",
                      "##[group]Run x\n",
                      "##[endgroup]\n",
                      "shell: sh {0}\n",
                      "2026-01-31T09:30:00Z",
                      std::string(5000, 'y')};
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  const auto property = [&] {
    const auto log = join(*rc::gen::container<Strings>(rc::gen::elementOf(parts)), "");
    const auto size = *rc::gen::inRange<std::size_t>(1, 200);
    FailureExtractor extractor({});
    for (std::size_t at = 0; at < log.size(); at += size) extractor.feed(std::string_view(log).substr(at, size));
    const auto pieces = extractor.finish();
    const auto whole = extract_plain(log);
    RC_ASSERT(pieces.line == whole.line);
    RC_ASSERT(pieces.signatures == whole.signatures);
    RC_ASSERT(pieces.incomplete == whole.incomplete);
  };
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{}, parameters);
  CAPTURE(result);
  CHECK(result.is<rc::detail::SuccessResult>());
}

}  // namespace mergebot
