#include "core/signal/test_results.hpp"

#include <re2/re2.h>

namespace mergebot {
namespace {

/// Stored, so they never change. In the order of TestState.
constexpr std::string_view state_letters = "sxfpu";

}  // namespace

std::string pack_results(const TestResults& results) {
  std::string packed;
  TestId next = 0;
  for (const auto& [test, state] : results) {
    if (test != next) packed += std::to_string(test - next);
    packed += state_letters[static_cast<std::size_t>(state)];
    next = test + 1;
  }
  return packed;
}

void unpack_results(std::string_view packed, TestResults& results) {
  TestId next = 0;
  TestId gap = 0;
  for (const char symbol : packed) {
    const auto state = state_letters.find(symbol);
    if (state == std::string_view::npos) {
      gap = gap * 10 + (symbol - '0');
      continue;
    }
    add_result(results, next + gap, static_cast<TestState>(state));
    next += gap + 1;
    gap = 0;
  }
}

std::string report_source(std::string_view artifact) {
  static const RE2 counter(R"([0-9a-f]{7,}|\d+)");
  std::string source(artifact);
  RE2::GlobalReplace(&source, counter, "#");
  return source;
}

LostTests lost_tests(const TestResults& base, const TestResults& head, bool head_is_whole) {
  LostTests lost;
  for (const auto& [test, before] : base) {
    if (before == TestState::skipped) continue;
    const auto here = head.find(test);
    if (here == head.end()) {
      if (head_is_whole) lost.vanished.push_back(test);
    } else if (here->second == TestState::skipped) {
      if (head_is_whole) lost.skipped.push_back(test);
    } else if (here->second == TestState::expected_failure) {
      if (head_is_whole && before == TestState::passed) lost.newly_expected_to_fail.push_back(test);
    } else if (here->second == TestState::passed && before == TestState::expected_failure) {
      // Unless the mark is strict, pytest reports this as a plain pass.
      lost.unexpectedly_passing.push_back(test);
    }
  }
  for (const auto& [test, state] : head) {
    const auto before = base.find(test);
    const bool is_new = before == base.end() || before->second != state;
    if (state == TestState::unexpected_pass && is_new) lost.unexpectedly_passing.push_back(test);
  }
  return lost;
}

}  // namespace mergebot
