// Feeds 200 MB logs of several kinds to the failure extractor, and prints its speed and the process's peak memory.

#include <fmt/core.h>
#include <sys/resource.h>

#include <ctime>
#include <functional>
#include <string>

#include "core/diagnosis/extraction.hpp"

namespace {

constexpr std::size_t megabyte = 1'000'000;
constexpr std::size_t log_megabytes = 200;
constexpr std::size_t download_piece = 32'768;

using LineMaker = std::function<std::string(int number)>;

std::string stamped(const std::string& text) { return "2026-01-31T09:30:00.1234567Z " + text + "\n"; }

std::string ordinary_line(int number) {
  switch (number % 8) {
    case 0: return stamped(fmt::format("[{0}/9000] Building CXX object lib/CMakeFiles/lib.dir/part_{0}.cpp.o", number));
    case 1: return stamped(fmt::format("tests/test_ops.py::TestOps::test_add_{} \x1b[32mPASSED\x1b[0m [ 42%]", number));
    case 2: return stamped(fmt::format("[       OK ] Ledger.Keeps{} (3 ms)", number));
    case 3: return stamped(fmt::format("/src/lib/part_{}.cpp:88:12: warning: unused variable 'error'", number));
    case 4: return stamped(fmt::format("  Downloading package_{}-1.4.2-py3-none-any.whl (184 kB)", number));
    case 5: return stamped(fmt::format("tests/test_io.py::test_error_{} SKIPPED (needs a device) [ 43%]", number));
    case 6: return stamped(fmt::format("INFO worker: request {} served in 12 ms with 0 errors", number));
    default: return stamped(fmt::format("g++ -O2 -Wall -Werror -Iinclude -c part_{0}.cpp -o part_{0}.o", number));
  }
}

std::string failure_line(int number) {
  return stamped(fmt::format("FAILED tests/test_ops.py::test_add_{} - AssertionError: wrong total", number));
}

std::string occasional_failure(int number) {
  return number % 1000 == 999 ? failure_line(number) : ordinary_line(number);
}

std::string endless_line(int number) { return fmt::format("error {} ", number); }

void measure(const char* name, const LineMaker& make_line, const mergebot::Strings& own_patterns) {
  constexpr std::size_t block_megabytes = 4;
  std::string block;
  for (int number = 0; block.size() < block_megabytes * megabyte; ++number) block += make_line(number);

  const auto started = std::clock();
  mergebot::FailureExtractor extractor(own_patterns);
  for (std::size_t fed = 0; fed < log_megabytes; fed += block_megabytes) {
    for (std::size_t at = 0; at < block.size(); at += download_piece) {
      extractor.feed(std::string_view(block).substr(at, download_piece));
    }
  }
  const auto found = extractor.finish();
  const double seconds = static_cast<double>(std::clock() - started) / CLOCKS_PER_SEC;

  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  fmt::print("{:<36} {:>7.0f} MB/s of CPU time {:>5} signatures {:>4} MB peak\n", name, log_megabytes / seconds,
             found.signatures.size(), usage.ru_maxrss / 1024);
}

}  // namespace

int main() {
  measure("build and test output", occasional_failure, {});
  measure("the same, with three own patterns", occasional_failure,
          {"^PANIC: ", R"(model \S+ regressed)", "(?i)deadlock"});
  measure("one endless line", endless_line, {});
  measure("a failure on every line", failure_line, {});
}
