#include "core/queue/lineup.hpp"

#include <catch2/catch.hpp>

#include "core/queue/places.hpp"

namespace mergebot::queue {
namespace {

using namespace std::chrono_literals;

const Instant noon(1'800'014'400'000ms);
const Settings queue_settings{.queue = {.enabled = true, .checks = {"pull"}}};
const Queue on_tip{"main", "tip", first_failure_rate, 60min};

Entry entry_of(int pull, Priority priority = Priority::normal, Duration after_noon = {}) {
  return {.pull = pull, .joined_at = noon + after_noon, .pulls = {pull}, .priority = priority};
}

Entry entry_in(const std::string& lane, int pull) {
  return {.pull = pull, .pulls = {pull}, .lanes = {.names = {lane}}};
}

Trial trial_of(const std::vector<int>& pulls, Instant started_at = noon) {
  Trial trial{.started_at = started_at};
  for (const int pull : pulls) {
    trial.commit += std::to_string(pull);
    trial.steps.push_back({.entry = pull, .pull = pull});
  }
  return trial;
}

std::vector<int> pulls_of(const std::vector<Entry>& entries) {
  std::vector<int> pulls(entries.size());
  std::ranges::transform(entries, pulls.begin(), &Entry::pull);
  return pulls;
}

TEST_CASE("a PR is in every lane that it touches, and needs their checks") {
  const QueueSettings settings{
      .checks = {"pull"},
      .lanes = {{"web", {{"web", "shared", "-web/vendor"}, {"web-ci"}}}, {"api", {{"api", "shared"}}}}};
  const auto [paths, lanes, checks] = GENERATE(table<Strings, Lanes, Strings>({
      {{"web/a"}, {.names = {"web"}}, {"web-ci"}},
      {{"api/a"}, {.names = {"api"}}, {"pull"}},
      {{"shared/a"}, {.names = {"api", "web"}}, {"pull", "web-ci"}},
      {{"web/a", "Makefile"}, {.all = true}, {"pull", "web-ci"}},
      {{"web/vendor/a"}, {.all = true}, {"pull", "web-ci"}},
      {{"website"}, {.all = true}, {"pull", "web-ci"}},
  }));
  CAPTURE(paths);
  CHECK(LaneMap(settings).lanes_of(paths) == lanes);
  CHECK(checks_for(lanes, settings) == checks);
}

TEST_CASE("a priority passes lower ones, but not for ever") {
  const auto lineup =
      line_up(on_tip,
              {entry_of(1, Priority::low), entry_of(2, Priority::normal, 5h), entry_of(3, Priority::normal, 7h),
               entry_of(4, Priority::high, 72h), entry_of(5, Priority::high, 73h), entry_of(6, Priority::high, 200h)},
              {});
  CHECK(pulls_of(lineup.entries) == std::vector{4, 5, 2, 1, 3, 6});
}

TEST_CASE("a candidate counts while what is left of it is what its last entry follows") {
  auto held = entry_in("api", 5);
  held.hold = Hold{.why = "conflict"};
  const auto lineup =
      line_up(on_tip, {entry_in("web", 2), entry_in("api", 3), entry_in("web", 4), held, entry_in("api", 6)},
              {trial_of({1}), trial_of({1, 2, 4}), trial_of({3}), trial_of({6}), trial_of({3, 5, 6})});

  REQUIRE(lineup.candidates.size() == 2);
  CHECK(lineup.candidate(2).trial.commit == "3");
  CHECK(lineup.candidate(3).members == Positions{1, 3});
  CHECK(lineup.candidate(3).steps.size() == 2);
  CHECK(lineup.stale.size() == 3);
}

TEST_CASE("a hold ends with what was in the way, and a red tip is tried again by the first in each lane") {
  std::vector entries{entry_in("web", 1), entry_in("web", 2), entry_in("web", 3), entry_in("api", 4),
                      entry_in("api", 5)};
  entries[1].hold = Hold{.why = "conflict", .behind = {1}, .since = noon};
  entries[2].hold = Hold{.why = "conflict", .behind = {1, 9}, .since = noon};
  entries[3].hold = entries[4].hold = Hold{.why = "red", .red_commit = "tip", .since = noon};
  const auto lineup = line_up(on_tip, entries, {});

  CHECK(pulls_of(due_for_release(lineup, noon)) == std::vector{3});
  CHECK(next_release(lineup) == noon + 1h);
  CHECK(pulls_of(due_for_release(lineup, noon + 1h)) == std::vector{3, 4});
}

TEST_CASE("a PR is expected when its candidate ends, or some rounds later") {
  std::vector<Entry> entries;
  for (int pull = 1; pull <= 12; ++pull) entries.push_back(entry_of(pull));
  auto lineup = line_up(on_tip, entries, {trial_of({1}, noon - 40min), trial_of({1, 2})});

  auto places = places_in(lineup, queue_settings, noon);
  CHECK(places[0] == QueuePlace{1, 12, noon + 20min});
  CHECK(places[1].expected_at == noon + 60min);
  CHECK(places[2].expected_at == noon + 80min);
  CHECK(places[11].expected_at == noon + 140min);

  CHECK(places_in(lineup, queue_settings, noon + 30min)[0].expected_at == noon + 30min);
  CHECK_FALSE(places_in(lineup, {.mode = BotMode::paused}, noon)[0].expected_at);
  lineup.candidates[1].trial.result = Result::failed;
  CHECK(places_in(lineup, queue_settings, noon)[2].expected_at == noon + 120min);
}

TEST_CASE("a long line in one lane delays no other") {
  std::vector<Entry> entries;
  for (int pull = 1; pull <= 30; ++pull) entries.push_back(entry_in(pull < 30 ? "api" : "web", pull));
  const auto places = places_in(line_up(on_tip, entries, {}), queue_settings, noon);
  CHECK(places[28].expected_at > noon + 4h);
  CHECK(places[29].expected_at == noon + 1h);
}

TEST_CASE("the comment is edited only when it is far off") {
  const auto [told, expected, edits] =
      GENERATE(table<int, int, bool>({{60, 70, false}, {60, 90, true}, {600, 700, false}, {600, 400, true}}));
  const Entry entry{.place = {.expected_at = noon + std::chrono::minutes(expected)},
                    .told = true,
                    .told_expected_at = noon + std::chrono::minutes(told)};
  CHECK(worth_telling(entry, entry.place, noon) == edits);
}

}  // namespace
}  // namespace mergebot::queue
