#include "core/queue/ruling.hpp"

#include <catch2/catch.hpp>

#include "core/queue/red_tip.hpp"

namespace mergebot::queue {
namespace {

using namespace std::chrono_literals;

const Instant pushed_at(1'800'014'400'000ms);

Check job_with(const std::string& name, Outcome outcome, std::optional<FailureClass> kind = {}, std::int64_t id = 1) {
  return {.name = name, .outcome = outcome, .id = id, .run_id = 9, .started_at = pushed_at, .failure_class = kind};
}

struct RulingCase {
  std::string name;
  std::vector<Check> checks;
  Duration waited{};
  std::vector<std::int64_t> rerun_checks;
  std::string expected;  // a result, "rerun", or words of the failure
};

TEST_CASE("what a candidate's checks come to") {
  const auto passing = job_with("pull / a", Outcome::success);
  const auto pending = job_with("pull / b", Outcome::pending);
  const auto failing = job_with("pull / c", Outcome::failure, FailureClass::new_failure);
  const auto flaky = job_with("pull / d", Outcome::failure, FailureClass::flaky, 4);
  const Check other_run{.name = "build", .kind = CheckKind::workflow, .run_id = 8};
  auto flaky_status = flaky;
  flaky_status.run_id = 0;
  auto without_a_runner = pending;
  without_a_runner.started_at = {};
  auto started_late = pending;
  started_late.started_at += 3h;
  auto kept_back = job_with("pull / b", Outcome::skipped);
  kept_back.kept_back_by = {"pull / gpu"};
  const auto unstable = job_with("pull / gpu", Outcome::failure, FailureClass::unstable);
  const auto unstable_going = job_with("pull / gpu", Outcome::pending, FailureClass::unstable);
  const std::vector<RulingCase> cases{
      {"all passed", {passing}, 5h, {}, "passed"},
      {"other checks do not count", {passing, job_with("lint / x", Outcome::failure)}, 0s, {}, "passed"},
      {"a failure does not wait", {pending, failing}, 0s, {}, "`pull / c`"},
      {"an unread log is waited for",
       {job_with("pull / c", Outcome::failure, FailureClass::undiagnosed)},
       0s,
       {},
       "running"},
      {"a flake", {passing, flaky}, 0s, {}, "rerun"},
      {"a cancelled job", {job_with("pull / a", Outcome::cancelled)}, 0s, {}, "rerun"},
      {"a flake waits for its run", {pending, flaky}, 0s, {}, "running"},
      {"a flake beside a failure", {flaky, failing}, 0s, {}, "`pull / c`"},
      {"a flake that cannot be run again", {flaky_status}, 0s, {}, "`pull / d`"},
      {"the re-run has not begun", {flaky}, 0s, {4}, "rerun"},
      {"the re-run failed", {flaky}, 0s, {3}, "after one re-run"},
      {"the re-run never begins", {flaky}, 4h, {4}, "queue.timeout"},
      {"nothing yet", {}, 59min, {}, "running"},
      {"nothing ever", {}, 60min, {}, "mergebot/queue/**"},
      {"a running workflow may add it", {other_run}, 2h, {}, "running"},
      {"it never ends", {pending}, 4h, {}, "queue.timeout"},
      {"it waits for a runner", {passing, without_a_runner}, 20h, {}, "running"},
      {"its time starts with the job", {started_late}, 6h, {}, "running"},
      {"and ends with it", {started_late}, 7h, {}, "queue.timeout"},
      {"nothing ran", {job_with("pull / a", Outcome::skipped)}, 5min, {}, "skipped"},
      {"an unstable failure", {passing, unstable}, 0s, {}, "passed"},
      {"an unstable job is not waited for", {passing, unstable_going}, 0s, {}, "passed"},
      {"unless it is all there is", {unstable_going}, 0s, {}, "running"},
      {"one that kept a test from running", {passing, unstable, kept_back}, 0s, {}, "rerun"},
      {"and is waited for when it runs again", {passing, unstable_going}, 0s, {1}, "running"},
      {"a quarantined test",
       {passing, job_with("pull / c", Outcome::failure, FailureClass::quarantined)},
       0s,
       {},
       "passed"},
  };
  for (const auto& [name, checks, waited, rerun_checks, expected] : cases) {
    CAPTURE(name);
    const auto ruling =
        rule_on({.started_at = pushed_at, .rerun_checks = rerun_checks}, checks, {"pull"}, {}, pushed_at + waited);
    if (ruling.result == Result::failed) {
      CHECK_THAT(ruling.failure, Catch::Contains(expected));
    } else {
      CHECK((ruling.rerun_runs.empty() ? std::string(name_of(ruling.result)) : "rerun") == expected);
      CHECK((ruling.deadline > pushed_at + waited) == (ruling.result == Result::running));
    }
  }
}

TEST_CASE("a head's CI stands for a candidate only if all of it really ran") {
  const auto passing = job_with("pull / a", Outcome::success);
  CHECK(stands_for_a_candidate({}, {passing}, {"pull"}, {}));
  CHECK_FALSE(stands_for_a_candidate({.from_fork = true}, {passing}, {"pull"}, {}));
  CHECK_FALSE(stands_for_a_candidate({}, {passing, job_with("pull / slow", Outcome::skipped)}, {"pull"}, {}));
  CHECK_FALSE(stands_for_a_candidate({}, {job_with("lint / a", Outcome::success)}, {"pull"}, {}));
}

TEST_CASE("a try waits for all that has started") {
  auto passing = job_with("pull / a", Outcome::success);
  passing.finished_at = pushed_at + 1min;
  const auto failing = job_with("lint / c", Outcome::failure, FailureClass::new_failure);
  const auto ruled = [](const std::vector<Check>& checks, const Strings& names, Duration waited) {
    return rule_on_try({.purpose = Purpose::try_run, .started_at = pushed_at}, checks, names, {}, pushed_at + waited);
  };
  CHECK(ruled({failing, job_with("pull / b", Outcome::pending)}, {}, 1min).result == Result::running);
  CHECK(ruled({failing, passing}, {"pull"}, 1min).failed_checks == Strings{"lint / c"});
  CHECK(ruled({passing}, {"pull"}, 1min).result == Result::passed);
  CHECK(ruled({passing}, {"pull", "full"}, 2min).result == Result::running);
  CHECK(ruled({passing}, {}, 1min).result == Result::running);
  CHECK(ruled({passing}, {}, 2min).result == Result::passed);
  CHECK_THAT(ruled({}, {}, 1h).failure, Catch::Contains("mergebot/try/**"));
}

ReadCheck read_job(const std::string& name, Outcome outcome, const Strings& signatures = {}) {
  return {job_with(name, outcome), JobFailures{.signatures = signatures}};
}

TEST_CASE("a failure is the tip's only if the tip has all of it") {
  const auto broken = [](const std::string& name, const Strings& tests) {
    return read_job(name, Outcome::failure, tests);
  };
  const std::vector failures{broken("pull / test (1, 2)", {"a", "b"})};
  CHECK(whose_fault(failures, {broken("pull / test (2, 2)", {"a", "b", "c"})}) == Fault::of_the_tip);
  CHECK(whose_fault(failures, {broken("pull / test (1, 2)", {"a"})}) == Fault::own);
  CHECK(whose_fault(failures, {broken("pull / test (1, 2)", {"a"}),
                               read_job("pull / test (2, 2)", Outcome::pending)}) == Fault::pending);
  CHECK(whose_fault(failures, {read_job("pull / test (1, 2)", Outcome::success)}) == Fault::own);
  CHECK(whose_fault(failures, {read_job("pull / test (1, 2)", Outcome::skipped)}) == Fault::untested);
  CHECK(whose_fault(failures, {broken("pull / lint", {"a", "b"})}) == Fault::untested);
  CHECK(whose_fault({broken("x", {}), broken("y", {})}, {broken("x", {}), read_job("y", Outcome::success)}) ==
        Fault::own);
  CHECK(whose_fault({broken("x", {})}, {broken("x", {})}) == Fault::of_the_tip);
}

}  // namespace
}  // namespace mergebot::queue
