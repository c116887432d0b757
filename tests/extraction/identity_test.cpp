#include <catch2/catch.hpp>

#include "extraction/extract.hpp"

namespace mergebot {

TEST_CASE("a failure that occurs more often than elsewhere is not excused") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"a.cpp:3:1: error: expected ';'\n", "a.cpp:9:1: error: expected ';'\n"},
      {"a.py:1:1: E501 line too long\n", "a.py:7:1: E501 line too long\n"},
      {"--- FAIL: TestNew (0.1s)\n", "--- FAIL: TestNew (0.1s)\n"},
      {"KeyError: 'k'\n", "KeyError: 'k'\n"},
  }));
  CAPTURE(first);
  CHECK(excusable(first, first + second));
  CHECK(excusable(first + second, first + second));
  CHECK_FALSE(excusable(first + second, first));
}

TEST_CASE("large numbers of one failure must be equal") {
  const auto times = [](std::size_t count) { return join(Strings(count, "a.py:1:1: E501 line too long"), "\n"); };
  CHECK(excusable(times(300), times(300)));
  CHECK_FALSE(excusable(times(301), times(300)));
  CHECK(extract(times(300)).signatures.size() < 30);
}

TEST_CASE("a failure that a tool prints twice occurs once") {
  const std::string in_header = "cart.hpp:3:1: error: expected ';'\n";
  CHECK(excusable("FAILED: a.o\n" + in_header + in_header, "FAILED: a.o\n" + in_header));
  CHECK(excusable("t.py::test_old FAILED [ 50%]\n" + known_failure, known_failure));
}

TEST_CASE("nothing is excused if a tool counts more failures than it names") {
  const auto [named, summary] = GENERATE(table<std::string, std::string>({
      {"t.py::test_a FAILED\n___ test_a ___\nFAILED t.py::test_a", "=== # failed, 7 passed in 0.15s ==="},
      {"FAIL: test_a (m.T)", "FAILED (failures=#)"},
      {"  ● cart › adds\n  ● cart › adds", "Tests:       # failed, 4 total"},
      {"test a ... FAILED\n---- a stdout ----", "test result: FAILED. 3 passed; # failed; 0 ignored"},
      {"[  FAILED  ] A.b (0 ms)\n[  FAILED  ] A.b", " # FAILED TESTS"},
      {"CartTest > adds() FAILED", "9 tests completed, # failed"},
      {"  [FAIL] Cart [It] adds", "FAIL! -- 8 Passed | # Failed | 0 Pending"},
      {"a.py:4: error: no", "Found # errors in 1 file (checked 9 source files)"},
  }));
  CAPTURE(summary);
  CHECK_FALSE(extract(named + "\n" + replace_all(summary, "#", "1")).incomplete);
  CHECK(extract(named + "\n" + replace_all(summary, "#", "2")).incomplete);
  CHECK(extract(named + "\n" + replace_all(summary, "#", "99999999999999999999")).incomplete);
}

TEST_CASE("nothing is excused if a wrapper hides what failed inside it") {
  const std::string log = GENERATE(
      "FAIL! -- 8 Passed | 1 Failed | 0 Pending\n--- FAIL: TestShop (0.01s)\nFAIL\tshop\t0.1s",
      "--- FAIL: TestA (0s)\nFAIL\tshop/a\t0.1s\nFAIL\tshop/b\t0.1s",
      "FAILED: a.o\na.c:1:1: error: no\nFAILED: gen/table.inc\nninja: build stopped: subcommand failed.",
      "1/1 Test #1: unit_tests ....***Failed 0.10 sec",
      "FAILED t.py::test_a\npy311: exit 1 (0.41 seconds) /src> pytest\nlint: exit 1 (0.20 seconds) /src> ./lint",
      "ValueError: logged by a test that passed\n2 of 40 scenarios failed");
  CAPTURE(log);
  CHECK_FALSE(excusable(log, log));
}

TEST_CASE("a wrapper that shows its inside is told by that") {
  const std::string status = "1/1 Test #1: unit_tests ....***Failed 0.10 sec\n";
  for (const auto& log : {status + "[  FAILED  ] A.b (0 ms)", "1: [  FAILED  ] A.b (0 ms)\n" + status}) {
    CHECK(extract(log).tests == Strings{"A.b"});
    CHECK(extract(log).only_tests);
    CHECK_FALSE(excusable(log, replace_all(log, "A.b", "A.c")));
  }
}

TEST_CASE("a crash is known by the test that it happened in") {
  const std::string crash = "t.py ..Fatal Python error: Segmentation fault\n  File \"t.py\", line 2 in test_read\n";
  const auto log = crash + "##[error]Process completed with exit code 139.";
  CHECK(excusable(log, log));
  CHECK_FALSE(excusable(log, replace_all(log, "test_read", "test_write")));
  CHECK(extract(replace_all(log, "test_read", "<module>")).incomplete);
}

TEST_CASE("a crash that the test runner outlives is a test's output") {
  const std::string report = "=== FAILURES ===\nworker received SIGTERM\n" + known_failure;
  CHECK(extract(report).incomplete);
  CHECK_FALSE(extract(report + "1 failed in 1s\n").incomplete);
  CHECK(extract("Aborted\n" + report + "1 failed in 1s\n").incomplete);
}

TEST_CASE("only tests have failed if all else is their own output") {
  const std::string report =
      "=== FAILURES ===\n___ test_old ___\nOSError: logged\n" + known_failure + "1 failed in 1s\n";
  CHECK(extract(report + exit_one).only_tests);
  CHECK(extract(report + exit_one).tests == Strings{"t.py::test_old"});
  const std::string other = GENERATE("OSError: no disk\n", "a.c:1:1: error: no\n", "##[error]The upload was refused\n");
  CAPTURE(other);
  CHECK_FALSE(extract(other + report + exit_one).only_tests);
  CHECK_FALSE(extract(report + other + exit_one).only_tests);
}

TEST_CASE("what a step that passed printed is no failure, even if it was flagged") {
  const auto noisy = step("./probe", "FAILED p.py::test_gpu\n##[error]a.c:1:1: error: no\n");
  const auto failing = step("pytest", known_failure + exit_one);
  CHECK(extract(noisy + failing + "Post job cleanup.\n" + "OSError: busy\n").signatures == Strings{"t.py::test_old"});
  const auto unknown = extract(noisy + step("./deploy", "the quota is used up\n" + exit_one));
  CHECK(unknown.line == "the quota is used up");
  CHECK(unknown.signatures.empty());
}

TEST_CASE("a short step of an unknown tool is known by all that it says") {
  const auto job = [](const std::string& output) { return step("./check", output + "\n" + exit_one); };
  const std::string complaint = "locales/de.json is missing the key 'title'";
  CHECK(extract(job(complaint + "\ndone")).line == complaint);
  CHECK(excusable(job(complaint + "\ntook 1.5s"), job(complaint + "\ntook 2.5s")));
  const auto ending = join(Strings(200, "ok\n"), "") + "error: " + complaint;
  CHECK(excusable(job("start\n" + ending), job(ending)));
  CHECK_FALSE(excusable(job("error: no disk\n" + ending), job(ending)));
  CHECK_FALSE(excusable(job(complaint + "\nso is fr"), job(complaint)));
  for (const auto& output : {complaint + "\nand 3 more errors", std::string("Checks failed, see out/check.log"),
                             std::string("something is missing"), join(Strings(100, "ok\n"), "") + complaint}) {
    CAPTURE(output);
    CHECK_FALSE(excusable(job(output), job(output)));
  }
}

TEST_CASE("a target or a workspace that fails without a word is not excused by another") {
  const auto [first, second] = GENERATE(table<std::string, std::string>({
      {"make: *** [Makefile:2: test] Error 1\n", "make: *** [Makefile:4: docs.html] Error 1\n"},
      {"npm error workspace @shop/api@1.0.0\n", "npm error workspace @shop/web@1.0.0\n"},
      {"npm ERR!   in workspace: api@1.0.0\n", "npm ERR!   in workspace: web@1.0.0\n"},
  }));
  const auto job = [](const std::string& output) { return step("./check", output + exit_one); };
  CHECK(excusable(job(known_failure + first), job(known_failure + first)));
  CHECK(extract(job(known_failure + first)).only_tests);
  CHECK_FALSE(excusable(job(known_failure + first + second), job(known_failure + first)));
  CHECK_FALSE(excusable(job(second), job(second)));
}

TEST_CASE("the code that a compiler quotes tells apart two errors with the same words") {
  const auto rustc = [](const std::string& line, const std::string& code) {
    return "error[E0308]: mismatched types\n --> src/lib.rs:" + line + ":5\n  |\n" + line + " | " + code + "\n";
  };
  CHECK(excusable(rustc("2", "total"), rustc("14", "total")));
  CHECK(excusable(rustc("2", "total") + "warning: unused\n9 | let x;\n", rustc("2", "total")));
  CHECK_FALSE(excusable(rustc("2", "tax"), rustc("2", "total")));

  const auto gcc = [](const std::string& line, const std::string& code) {
    return "cart.c:" + line + ":5: error: expected ';'\n   " + line + " | " + code + "\n";
  };
  CHECK(excusable(gcc("2", "int total"), gcc("14", "int total")));
  CHECK_FALSE(excusable(gcc("2", "int tax"), gcc("2", "int total")));
}

TEST_CASE("several fatal warnings of javac are not excused by the last one") {
  const std::string last = "B.java:1: warning: [cast] redundant cast\nerror: warnings found and -Werror specified\n";
  CHECK_FALSE(excusable("A.java:1: warning: [cast] redundant cast\n" + last + "2 warnings\n", last + "1 warning\n"));
}

TEST_CASE("a bare file name is a failure only under a command that lists such files") {
  CHECK(extract(step("cd api\ngofmt -l .", "cart.go\n" + exit_one)).errors == Strings{"cart.go"});
  CHECK(extract(step("ls", "cart.go\n" + exit_one)).signatures.empty());
}

TEST_CASE("the steps of Gitea's runner and Buildkite's timestamps are read") {
  const std::string gitea =
      "::group::Run ./probe\n./probe\nshell: bash\n::endgroup::\nOSError: no GPU\n"
      "::group::Run acme/lint@v1\nwith:\n  strict: true\n::error file=a.c::a.c:1:1: error: no\n";
  CHECK(extract(gitea).signatures == Strings{"a.c: error: no"});
  CHECK(extract_plain("\x1b_bk;t=1700000000000\a" + known_failure).tests == Strings{"t.py::test_old"});
}

}  // namespace mergebot
