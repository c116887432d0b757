#include <catch2/catch.hpp>

#include <vector>

#include "extraction/extract.hpp"

namespace mergebot {
namespace {

struct ToolLog {
  std::string tool;
  std::string log;
  std::string line;
  Strings signatures;
};

void check_tool(const ToolLog& sample) {
  CAPTURE(sample.tool);
  const auto found = extract(sample.log + "\n##[error]Process completed with exit code 1.");
  CHECK(found.line == sample.line);
  CHECK(found.signatures == sample.signatures);
  CHECK_FALSE(found.incomplete);
  CHECK_FALSE(found.runner_lost);
}

std::string catch2_failure(const std::string& name, const std::string& place) {
  const std::string dashes(79, '-');
  return join({dashes, name, dashes, place, std::string(79, '.'), "", place + ": FAILED:", "  CHECK( 1==2 )", ""},
              "\n");
}

}  // namespace

TEST_CASE("every failing test of a test runner gives a signature") {
  const std::vector<ToolLog> samples{
      {"pytest",
       "________ test_p[a - b] ________\nE   ValueError: no\nE   AssertionError: assert 17 == 2\n"
       "FAILED t.py::test_p[a - b] - ValueError: no\nFAILED t.py::T::test_u\nERROR test_q.py\n"
       "XFAIL t.py::test_known\n==== 2 failed, 1 error in 0.15s ====",
       "FAILED t.py::test_p[a - b] - ValueError: no",
       {"AssertionError", "ValueError: no", "t.py::T::test_u", "t.py::test_p[a - b]", "test_p[a - b]", "test_q.py"}},
      {"pytest -v and xdist",
       "t.py::test_a FAILED      [ 50%]\n[gw3] [ 75%] FAILED t.py::test_b\nt.py::test_c PASSED [100%]",
       "[gw3] [ 75%] FAILED t.py::test_b",
       {"t.py::test_a", "t.py::test_b"}},
      {"unittest",
       "ERROR: test_b (m.T.test_b) (i=1)\nTraceback (most recent call last):\n  File \"t.py\", line 5, in test_b\n"
       "    {}['k']\n    ~~^^^^^\nKeyError: 'k'\nFAIL: test_a (m.T.test_a)\nFAILED (failures=1, errors=1)",
       "ERROR: test_b (m.T.test_b) (i=1)",
       {"t.py: test_b: KeyError: 'k'", "test_a (m.T.test_a)", "test_b (m.T.test_b) (i=1)"}},
      {"GoogleTest",
       "g.cpp:2: Failure\n[  FAILED  ] Ledger.Sums (0 ms)\n[  FAILED  ] Small/P.Even/0, where GetParam() = 1 (0 ms)\n"
       "[  FAILED  ] 2 tests, listed below:\n[  FAILED  ] Ledger.Sums",
       "[  FAILED  ] Ledger.Sums (0 ms)",
       {"Ledger.Sums", "Small/P.Even/0"}},
      {"Catch2",
       catch2_failure("sums are kept\n  when empty", "c.cpp:2") + catch2_failure("throws", "c.cpp:9"),
       "c.cpp:2: FAILED: sums are kept when empty",
       {"sums are kept when empty: c.cpp", "throws: c.cpp"}},
      {"CTest",
       "1/3 Test #1: ledger sums ......................***Failed    0.00 sec\n"
       "2/3 Test #2: ok ...............................   Passed    0.02 sec\nThe following tests FAILED:\n"
       "\t  1 - ledger sums (Failed)\n\t  3 - abrt (Subprocess aborted)\nErrors while running CTest",
       "1/3 Test #1: ledger sums ......................***Failed    0.00 sec",
       {"abrt: Subprocess aborted", "ledger sums: Failed"}},
      {"ctest -V", "7: [  FAILED  ] Ledger.Sums (0 ms)", "[  FAILED  ] Ledger.Sums (0 ms)", {"Ledger.Sums"}},
      {"Go",
       "--- FAIL: TestSum (0.00s)\n    --- FAIL: TestSum/empty (0.00s)\n        sum_test.go:9: got 1\nFAIL\n"
       "FAIL\texample.com/cart\t0.012s\nok  \texample.com/tax\t0.003s",
       "--- FAIL: TestSum (0.00s)",
       {"TestSum", "TestSum/empty", "example.com/cart"}},
      {"Cargo",
       "test sums ... FAILED\ntest src/lib.rs - f (line 1) ... FAILED\n---- sums stdout ----\n"
       "thread 'sums' (7784) panicked at src/lib.rs:5:19:\nerror: test failed, to rerun pass `--lib`",
       "test sums ... FAILED",
       {"src/lib.rs - f", "sums", "sums: src/lib.rs"}},
      {"Jest",
       "FAIL ./a.test.js (5.2 s)\n  ● Console\n  ● cart › adds\nTests:       1 failed, 4 total",
       "● cart › adds",
       {"./a.test.js", "cart › adds"}},
      {"TAP", "not ok 1 - adds up\nnot ok 2 - later # TODO\nok 3 - fine", "not ok 1 - adds up", {"adds up"}},
      {"Surefire",
       "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0, Time elapsed: 0.05 s <<< FAILURE! -- in "
       "shop.CartTest\n"
       "[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\n"
       "[ERROR] pays(shop.CartTest)  Time elapsed: 0.2 s  <<< ERROR!",
       "[ERROR] shop.CartTest.adds -- Time elapsed: 0.01 s <<< FAILURE!",
       {"pays(shop.CartTest): ERROR", "shop.CartTest.adds: FAILURE"}},
      {"Gradle",
       "CartTest > adds() FAILED\n> Task :shop:test FAILED\nFAILURE: Build failed with an exception.",
       "CartTest > adds() FAILED",
       {":shop:test", "CartTest > adds()"}},
  };
  for (const auto& sample : samples) check_tool(sample);
}

TEST_CASE("every error of a compiler or a linker gives a signature") {
  const std::vector<ToolLog> samples{
      {"GCC under Ninja",
       "FAILED: CMakeFiles/e.dir/e.cpp.o\ne.cpp: In function ‘int main()’:\ne.cpp:1:9: warning: unused\n"
       "e.cpp:1:19: error: ‘y’ was not declared in this scope\nninja: build stopped: subcommand failed.",
       "e.cpp:1:19: error: ‘y’ was not declared in this scope",
       {"CMakeFiles/e.dir/e.cpp.o", "e.cpp: error: ‘y’ was not declared in this scope"}},
      {"Clang in colour, under Make and a problem matcher",
       "##[error]\x1b[1me.cpp:1:10: \x1b[0m\x1b[0;1;31mfatal error: \x1b[0m'x.h' file not found\x1b[K\n"
       "make[2]: *** [Makefile:76: e.o] Error 1",
       "e.cpp:1:10: fatal error: 'x.h' file not found",
       {"e.cpp: error: 'x.h' file not found"}},
      {"MSVC",
       R"(D:\a\shop\shop\src\e.cpp(12,5): error C2065: 'y': undeclared identifier)",
       R"(D:\a\shop\shop\src\e.cpp(12,5): error C2065: 'y': undeclared identifier)",
       {R"(src\e.cpp: error C2065: 'y': undeclared identifier)"}},
      {"linkers",
       "l.cpp:(.text+0x5): undefined reference to `f()'\ncollect2: error: ld returned 1 exit status\n"
       "mold: error: undefined symbol: g()\nl.obj : error LNK2019: unresolved external symbol h",
       "l.cpp:(.text+0x5): undefined reference to `f()'",
       {"error LNK2019: unresolved external symbol h", "error: undefined symbol: g()", "undefined reference to `f()'"}},
      {"rustc",
       "warning: unused variable: `u`\n --> src/a.rs:1:2\nerror[E0308]: mismatched types\n --> src/b.rs:1:26\n"
       "error: could not compile `r` (lib) due to 1 previous error",
       "error[E0308]: mismatched types",
       {"error[E0308]: mismatched types", "error[E0308]: mismatched types: src/b.rs"}},
      {"javac under Maven",
       "[ERROR] /src/Cart.java:[7,9] cannot find symbol",
       "[ERROR] /src/Cart.java:[7,9] cannot find symbol",
       {"/src/Cart.java: cannot find symbol"}},
      {"Go in a Docker build",
       "#9 4.120 ./cart.go:7:2: undefined: tax",
       "./cart.go:7:2: undefined: tax",
       {"./cart.go: undefined: tax"}},
  };
  for (const auto& sample : samples) check_tool(sample);
}

TEST_CASE("linters, installers and exceptions give signatures") {
  const std::vector<ToolLog> samples{
      {"flake8", "a.py:1:1: F401 'os' imported", "a.py:1:1: F401 'os' imported", {"a.py: F401 'os' imported"}},
      {"Ruff", "F401 `os` imported\n --> a.py:1:8", "F401 `os` imported", {"F401 `os` imported: a.py"}},
      {"ESLint",
       "/src/a.js\n  1:7  error    'x' is unused  no-unused-vars\n  2:1  warning  no  no-console",
       "1:7  error    'x' is unused  no-unused-vars",
       {"/src/a.js: 'x' is unused no-unused-vars"}},
      {"ShellCheck",
       "In run.sh line 3:\necho $x\n     ^-- SC2086 (info): Quote it.",
       "^-- SC2086 (info): Quote it.",
       {"run.sh: SC2086 (info): Quote it."}},
      {"CMake",
       "CMake Error at CMakeLists.txt:4 (message):\n  zlib is too old",
       "CMake Error at CMakeLists.txt:4 (message):",
       {"CMake Error at CMakeLists.txt (message): zlib is too old"}},
      {"pip",
       "ERROR: No matching distribution found for cart==9.1",
       "ERROR: No matching distribution found for cart==9.1",
       {"No matching distribution found for cart==9.1"}},
      {"Docker",
       "docker: Error response from daemon: manifest for shop:9 not found",
       "docker: Error response from daemon: manifest for shop:9 not found",
       {"Error response from daemon: manifest for shop:9 not found"}},
      {"a chain of Python exceptions",
       "KeyError: 'k'\n\nThe above exception was the direct cause of the following exception:\n\n"
       "shop.ConfigError: no k\nRuntimeError: the runner gave up",
       "shop.ConfigError: no k",
       {"KeyError: 'k'", "RuntimeError: the runner gave up", "shop.ConfigError: no k"}},
      {"Java",
       "Exception in thread \"main\" java.lang.IllegalStateException: closed",
       "Exception in thread \"main\" java.lang.IllegalStateException: closed",
       {"java.lang.IllegalStateException: closed"}},
      {"AddressSanitizer",
       "SUMMARY: AddressSanitizer: heap-use-after-free a.cpp:4:10 in main",
       "SUMMARY: AddressSanitizer: heap-use-after-free a.cpp:4:10 in main",
       {"AddressSanitizer: heap-use-after-free a.cpp in main"}},
  };
  for (const auto& sample : samples) check_tool(sample);
}

}  // namespace mergebot
