#include <catch2/catch.hpp>

#include <utility>
#include <vector>

#include "core/signal/lost_jobs.hpp"
#include "core/signal/signal_report.hpp"
#include "core/signal/test_results.hpp"

namespace mergebot {
namespace {

using JobOutcomes = std::vector<std::pair<std::string, Outcome>>;

constexpr auto ran = Outcome::success;
constexpr auto left_out = Outcome::skipped;

CiReport one_run(const JobOutcomes& jobs, Outcome outcome = Outcome::success, const std::string& name = "pull") {
  CiReport report;
  report.runs.push_back({.id = 1, .suite_id = 1, .name = name, .path = "pull.yml", .outcome = outcome});
  for (const auto& [job, result] : jobs) {
    const auto id = static_cast<std::int64_t>(report.check_runs.size()) + 1;
    report.check_runs.push_back({.id = id, .suite_id = 1, .name = job, .app = "github-actions", .outcome = result});
  }
  return report;
}

Strings jobs_lost(const JobOutcomes& base, const CiReport& head) {
  Strings lost;
  for (const auto& job : compare_ci(one_run(base), head).lost_jobs) {
    lost.push_back(job.name + (job.skipped ? " skipped" : " gone"));
  }
  return lost;
}

}  // namespace

TEST_CASE("jobs that stopped running are found") {
  const JobOutcomes shards{{"test (cpu, 1, 2)", ran}, {"test (cpu, 2, 2)", ran}};
  CHECK(jobs_lost({{"a", ran}, {"b", ran}, {"c", ran}, {"d", left_out}}, one_run({{"a", ran}, {"b", left_out}})) ==
        Strings{"pull / b skipped", "pull / c gone"});
  CHECK(jobs_lost(shards, one_run({{"test (cpu, 1, 1)", ran}})).empty());
  CHECK(jobs_lost(shards, one_run({{"test (gpu, 1, 2)", ran}})) == Strings{"pull / test (cpu, 1, 2) gone"});
  CHECK(jobs_lost(shards, one_run({{"test", left_out}})) == Strings{"pull / test (cpu, 1, 2) skipped"});
  CHECK(jobs_lost({{"linux / test", ran}}, one_run({{"linux", left_out}})) == Strings{"pull / linux / test skipped"});
  CHECK(jobs_lost({{"a", ran}}, one_run({{"a", ran}}, ran, "renamed")).empty());
}

TEST_CASE("only runs that came to their end are compared") {
  const JobOutcomes base{{"a", ran}, {"b", ran}};
  CHECK(jobs_lost(base, one_run({{"a", ran}}, Outcome::pending)).empty());
  CHECK(jobs_lost(base, one_run({{"a", Outcome::cancelled}}, Outcome::cancelled)).empty());
  CHECK(jobs_lost(base, {}).empty());
  CHECK(jobs_lost(base, one_run({{"a", Outcome::failure}}, Outcome::failure)) == Strings{"pull / b gone"});
  for (const auto outcome : {Outcome::startup_failure, Outcome::failure}) {
    const auto comparison = compare_ci(one_run(base), one_run({}, outcome));
    CHECK(comparison.not_started.size() == 1);
    CHECK(comparison.lost_jobs.empty());
  }
  CHECK(compare_ci({}, one_run({}, Outcome::action_required)).not_started.empty());
}

TEST_CASE("tests that stopped running are found") {
  using enum TestState;
  using Ids = std::vector<TestId>;
  const TestResults base{{1, passed},           {2, failed}, {3, passed},          {4, skipped},
                         {5, expected_failure}, {6, passed}, {8, unexpected_pass}, {9, passed}};
  const TestResults head{{3, skipped},         {5, passed},          {6, expected_failure},
                         {7, unexpected_pass}, {8, unexpected_pass}, {9, failed}};
  const auto lost = lost_tests(base, head, true);
  CHECK(lost.vanished == Ids{1, 2});
  CHECK(lost.skipped == Ids{3});
  CHECK(lost.newly_expected_to_fail == Ids{6});
  CHECK(lost.unexpectedly_passing == Ids{5, 7});

  const auto unsure = lost_tests(base, head, false);
  CHECK(unsure.vanished.size() + unsure.skipped.size() + unsure.newly_expected_to_fail.size() == 0);
  CHECK(unsure.unexpectedly_passing == Ids{5, 7});
}

TEST_CASE("results are packed into about a byte each, and merge when unpacked") {
  using enum TestState;
  const TestResults results{{1, passed}, {2, skipped}, {3, failed}, {120, expected_failure}, {121, unexpected_pass}};
  CHECK(pack_results(results) == "1psf116xu");
  TestResults merged{{1, skipped}, {2, passed}};
  unpack_results(pack_results(results), merged);
  CHECK(merged == TestResults{{1, passed}, {2, passed}, {3, failed}, {120, expected_failure}, {121, unexpected_pass}});
}

TEST_CASE("the description of lost signal is safe and bounded") {
  CHECK(describe_lost_signal({.tests = {{.workflow = "pull"}}}).empty());
  CHECK(describe_lost_signal({.tests = {{.workflow = "pull", .skipped = {{"@all\n# hi"}, 3}}}}) ==
        "- Tests of `pull` that ran on the merge base and are skipped here:\n  - `@all # hi`\n  - and 2 more\n");

  SignalReport report;
  report.tests.assign(400, {.workflow = "pull", .vanished = {Strings(10, std::string(900, 'x')), 5000}});
  const auto text = describe_lost_signal(report);
  CHECK(text.size() <= max_signal_report_bytes);
  CHECK_THAT(text, Catch::EndsWith("no room here.\n"));
}

}  // namespace mergebot
