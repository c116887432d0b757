#include "core/queue/lineup.hpp"

#include <catch2/catch.hpp>

#include "core/queue/ruling.hpp"

namespace mergebot::queue {
namespace {

using namespace std::chrono_literals;

const Instant noon(1'800'014'400'000ms);
const Settings queue_settings{.queue = {.enabled = true, .checks = {"pull"}}};
const Queue on_tip{"main", "tip", first_failure_rate, 60min};

Entry entry_of(int pull, const Sha& parent = "", const Sha& commit = "") {
  return {.pull = pull, .pulls = {pull}, .parent = parent, .commits = commit.empty() ? Strings{} : Strings{commit}};
}

TEST_CASE("the line is what leads to the tip, and then the rest in the order of joining") {
  auto held = entry_of(1);
  held.held_at = "tipc";
  auto no_longer_held = entry_of(6);
  no_longer_held.held_at = "tipb";
  const auto lineup = line_up(
      on_tip,
      {held, entry_of(2, "b", "c"), entry_of(3, "tip", "b"), entry_of(4), entry_of(5, "gone", "e"), no_longer_held},
      {{.commit = "e"}, {.commit = "c"}});

  CHECK(lineup.pulls_in(5) == std::vector{3, 2, 4, 5, 6});
  CHECK(lineup.built == 2);
  CHECK(lineup.held == std::vector{held});
  CHECK(lineup.trial(2).commit == "c");
  CHECK(lineup.stale_builds == std::vector{5});
  REQUIRE(lineup.stale_trials.size() == 1);
  CHECK(lineup.stale_trials.front().commit == "e");
}

TEST_CASE("a PR is expected when its candidate ends, or some rounds later") {
  std::vector entries{entry_of(1, "tip", "a"), entry_of(2, "a", "b")};
  for (int pull = 3; pull <= 12; ++pull) entries.push_back(entry_of(pull));
  auto lineup =
      line_up(on_tip, entries, {{.commit = "a", .started_at = noon - 40min}, {.commit = "b", .started_at = noon}});

  auto places = places_in(lineup, queue_settings, noon);
  CHECK(places[0] == QueuePlace{1, 12, noon + 20min});
  CHECK(places[1].expected_at == noon + 60min);
  CHECK(places[2].expected_at == noon + 80min);
  CHECK(places[11].expected_at == noon + 140min);

  CHECK(places_in(lineup, queue_settings, noon + 30min)[0].expected_at == noon + 30min);
  CHECK_FALSE(places_in(lineup, {.mode = BotMode::paused}, noon)[0].expected_at);
  lineup.trials[1].result = Result::failed;
  CHECK(places_in(lineup, queue_settings, noon)[2].expected_at == noon + 120min);
}

TEST_CASE("the comment is edited only when it is far off") {
  const auto [told, expected, edits] =
      GENERATE(table<int, int, bool>({{60, 70, false}, {60, 90, true}, {600, 700, false}, {600, 400, true}}));
  const Entry entry{.place = {.expected_at = noon + std::chrono::minutes(expected)},
                    .told = true,
                    .told_expected_at = noon + std::chrono::minutes(told)};
  CHECK(worth_telling(entry, noon) == edits);
}

Check job_with(const std::string& name, Outcome outcome, std::optional<FailureClass> kind = {}, std::int64_t id = 1) {
  return {.name = name, .outcome = outcome, .id = id, .run_id = 9, .failure_class = kind};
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
  };
  for (const auto& [name, checks, waited, rerun_checks, expected] : cases) {
    CAPTURE(name);
    const auto ruling =
        rule_on({.started_at = noon, .rerun_checks = rerun_checks}, checks, queue_settings, noon + waited);
    if (ruling.result == Result::failed) {
      CHECK_THAT(ruling.failure, Catch::Contains(expected));
    } else {
      CHECK((ruling.rerun_runs.empty() ? std::string(name_of(ruling.result)) : "rerun") == expected);
      CHECK((ruling.deadline > noon + waited) == (ruling.result == Result::running));
    }
  }
}

TEST_CASE("a head's CI stands for a candidate only if all of it really ran") {
  const auto passing = job_with("pull / a", Outcome::success);
  CHECK(stands_for_a_candidate({}, {passing}, queue_settings));
  CHECK_FALSE(stands_for_a_candidate({.from_fork = true}, {passing}, queue_settings));
  CHECK_FALSE(stands_for_a_candidate({}, {passing, job_with("pull / slow", Outcome::skipped)}, queue_settings));
  CHECK_FALSE(stands_for_a_candidate({}, {job_with("lint / a", Outcome::success)}, queue_settings));
}

}  // namespace
}  // namespace mergebot::queue
