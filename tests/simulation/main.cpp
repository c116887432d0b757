#include <fmt/core.h>
#include <sqlite3.h>

#include <charconv>
#include <cstdio>
#include <ctime>
#include <map>
#include <optional>

#include "base/text.hpp"
#include "simulation/run.hpp"

namespace mergebot::simulation {
namespace {

constexpr std::string_view usage = R"(Usage: simulate [OPTION] FIRST COUNT   play COUNT seeds, and print totals
       simulate SEED                   print one seed's timeline

  --twice           play each seed again, and fail if the timelines differ
  --first-failure   stop at the first seed that fails
)";

constexpr const char* database = "file:simulation?mode=memory&cache=shared";

/// So many seeds that miss one of these have stopped testing it.
constexpr std::uint64_t seeds_that_reach_everything = 300;
constexpr std::string_view always_reached[] = {"landings: through the merge API",
                                               "landings: through the queue, with lanes",
                                               "landings: through the queue and the merge API",
                                               "landings: on top of a stack",
                                               "landings: with a force command",
                                               "landings: by a label",
                                               "landings: with a code owner",
                                               "landings: unreviewed, by a rule with authors",
                                               "landings: under an owner's locked policy",
                                               "landings: under a policy in files",
                                               "policy: broken",
                                               "policy: out of reach",
                                               "audited: direct pushes",
                                               "audited: merges by the button",
                                               "notices",
                                               "notices: met a channel that was down",
                                               "backports",
                                               "backports: refused to a stranger",
                                               "tries: passed",
                                               "commands: with a priority",
                                               "people: retargets",
                                               "people: pushes to another's PR",
                                               "reverts",
                                               "rebases",
                                               "crashes",
                                               "faults: late writes",
                                               "faults: lost webhooks",
                                               "tasks: in the middle of another"};

std::optional<std::uint64_t> whole_number(const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc{} && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string without_numbers(std::string text) {
  std::erase_if(text, [](char c) { return c >= '0' && c <= '9'; });
  return text;
}

int show_seed(store::Store& store, std::uint64_t seed) {
  const auto report = play_seed(store, seed, true);
  fmt::print("{}seed {}: {}\n", report.timeline, seed,
             report.failure.empty() ? "every promise was kept" : report.failure);
  return report.failure.empty() ? 0 : 1;
}

int play_seeds(store::Store& store, std::uint64_t first, std::uint64_t count, bool twice, bool stops_early) {
  Totals totals;
  int failures = 0;
  std::map<std::string, int> kinds_of_failure;
  for (auto seed = first; seed - first < count; ++seed) {
    auto report = play_seed(store, seed, twice);
    if (twice && play_seed(store, seed, true).timeline != report.timeline) report.failure = "two runs differ";
    for (const auto& [what, times] : report.totals) totals[what] += times;
    if (report.failure.empty()) continue;
    ++kinds_of_failure[without_numbers(report.failure)];
    if (++failures == 1) fmt::print("{}", play_seed(store, seed, true).timeline);
    fmt::print("seed {}: {}\n", seed, report.failure);
    std::fflush(stdout);
    if (stops_early) return 1;
  }
  for (const auto& [what, times] : totals) fmt::print("{:>10} {}\n", times, what);
  for (const auto& [kind, times] : kinds_of_failure) fmt::print("{:>10} BROKEN: {}\n", times, kind);
  const double milliseconds = 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  fmt::print("{} of {} seeds failed; {:.1f} ms of CPU time a seed\n", failures, count,
             milliseconds / static_cast<double>(count));
  for (const auto what : always_reached) {
    if (count < seeds_that_reach_everything || totals.contains(what)) continue;
    fmt::print("no seed reached \"{}\"\n", what);
    ++failures;
  }
  return failures == 0 ? 0 : 1;
}

int simulate(Strings arguments) {
  const bool twice = std::erase(arguments, "--twice") > 0;
  const bool stops_early = std::erase(arguments, "--first-failure") > 0;
  const auto first = arguments.empty() ? std::nullopt : whole_number(arguments.front());
  const auto count = arguments.size() == 2 ? whole_number(arguments.back()) : std::nullopt;
  const bool shows_one = arguments.size() == 1 && !twice;
  if (!first || (!shows_one && count.value_or(0) == 0)) {
    fmt::print(stderr, "{}", usage);
    return 2;
  }
  sqlite3_config(SQLITE_CONFIG_URI, 1);
  sqlite3_config(SQLITE_CONFIG_SINGLETHREAD);
  // Every write copies each page that it touches, and a run's tables are tiny.
  store::Db before_any_table(database);
  before_any_table.run_script("PRAGMA page_size = 1024");
  store::Store store(database);
  store.write([](store::Db& db) { db.run("PRAGMA secure_delete = OFF"); });
  return shows_one ? show_seed(store, *first) : play_seeds(store, *first, *count, twice, stops_early);
}

}  // namespace
}  // namespace mergebot::simulation

int main(int argc, char** argv) { return mergebot::simulation::simulate({argv + 1, argv + argc}); }
