#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace mergebot {

/// Of two results for one test, the later in this list stands: a test that any shard ran has run.
enum class TestState { skipped, expected_failure, failed, passed, unexpected_pass };

using NamedResults = std::map<std::string, TestState>;

/// The store's number for a test's name.
using TestId = std::int64_t;
using TestResults = std::map<TestId, TestState>;

template <typename Results>
void add_result(Results& results, const typename Results::key_type& test, TestState state) {
  auto& kept = results.try_emplace(test, state).first->second;
  if (kept < state) kept = state;
}

/// A letter for each test, after the gap to the previous id if there is one: about a byte a test.
[[nodiscard]] std::string pack_results(const TestResults& results);
/// Adds what pack_results() wrote to `results`.
void unpack_results(std::string_view packed, TestResults& results);

/// Stands for the job that uploaded an artifact: its name without what counts shards, runs or commits.
[[nodiscard]] std::string report_source(std::string_view artifact);

struct LostTests {
  std::vector<TestId> vanished;
  std::vector<TestId> skipped;
  std::vector<TestId> newly_expected_to_fail;
  std::vector<TestId> unexpectedly_passing;
};

/// Unless `head_is_whole`, a test that seems not to have run may have done so in a report that could not be read.
[[nodiscard]] LostTests lost_tests(const TestResults& base, const TestResults& head, bool head_is_whole);

}  // namespace mergebot
