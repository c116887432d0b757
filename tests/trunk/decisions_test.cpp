#include <catch2/catch.hpp>
#include <functional>

#include "core/diagnosis/flakiness.hpp"
#include "core/trunk/breakage.hpp"
#include "core/trunk/failure_spans.hpp"
#include "core/trunk/wording.hpp"

namespace mergebot {
namespace {

/// Commits are separated by spaces, shards by "|". Each character is an attempt: "." passed, "-" was skipped, "?" is
/// pending, "!" failed with an unread log, and a letter failed with that signature.
JobHistory history_from(std::string_view picture) {
  JobHistory history;
  std::int64_t position = 0;
  for (const auto commit : split(picture, " ")) {
    ++position;
    int shard = 0;
    for (const auto attempts : split(commit, "|")) {
      const auto name = "test (" + std::to_string(++shard) + ")";
      for (std::size_t i = 0; i < attempts.size(); ++i) {
        TrunkResult result{.commit = "c" + std::to_string(position),
                           .position = position,
                           .check = {.name = name, .id = std::ssize(history) + 1, .run_id = 7},
                           .latest = i + 1 == attempts.size()};
        switch (attempts[i]) {
          case '.': result.check.outcome = Outcome::success; break;
          case '-': result.check.outcome = Outcome::skipped; break;
          case '?': break;
          case '!': result.check.outcome = Outcome::failure; break;
          default:
            result.check.outcome = Outcome::failure;
            result.failures = JobFailures{.line = "FAILED", .signatures = {std::string(1, attempts[i])}};
        }
        history.push_back(result);
      }
    }
  }
  return history;
}

Breakage broken_by_pull(const TrunkResult& failure) {
  return {.first = failure,
          .newest = failure,
          .first_bad = {.sha = "bad", .position = 5, .title = "Add gears", .pull = 12},
          .last_good = TrunkCommit{.sha = "good", .position = 4, .required = Outcome::success}};
}

}  // namespace

TEST_CASE("a failure is flaky if it went away on its commit, or twice") {
  const auto [picture, evidence] = GENERATE(table<std::string, std::string>({
      {"a.", "c1-c1"},
      {". aa. .", "c2-c2"},
      {"a . a .", "c1-c2 c3-c4"},
      {"b a b . a ? .", "c2-c4 c5-c7"},
      {"a a . a .", ""},
      {"aa . a .", ""},
      {"a a . a . a .", "c4-c5 c6-c7"},
      {"a|. .|. .|a .|.", "c1-c2 c3-c4"},
      {".a", ""},
      {"a a a .", ""},
      {"a . a", ""},
      {"a - a .", ""},
      {"a b a .", ""},
      {"a- .", ""},
      {"b.", ""},
      {"!.", ""},
      {"a|.", ""},
      {"a|. .|a a|. .|.", ""},
      {"a|. .|? a|. .|.", ""},
  }));
  CAPTURE(picture);
  Strings shown;
  for (const auto& flake : flaky_evidence({"a"}, history_from(picture), {}).value_or(std::vector<Flake>())) {
    shown.push_back(flake.failed_on + "-" + flake.passed_on);
  }
  CHECK(join(shown, " ") == evidence);
}

TEST_CASE("every signature needs evidence") {
  const auto history = history_from("a. b. c c .");
  CHECK(flaky_evidence({"a", "b"}, history, {}).value().size() == 2);
  CHECK_FALSE(flaky_evidence({"a", "c"}, history, {}));
  CHECK_FALSE(flaky_evidence({}, history, {}));
  const auto tests = flaky_tests_in("test", history, {});
  REQUIRE(tests.size() == 2);
  CHECK(tests[1].signature == "b");
}

TEST_CASE("a real breakage neither makes a test flaky nor adds to its count") {
  const auto history = history_from(". - a - . a .");
  CHECK(flaky_evidence({"a"}, history, {.reverted = {1}, .reverts = {3}}));
  CHECK_FALSE(flaky_evidence({"a"}, history, {.reverted = {2}}));
  CHECK_FALSE(flaky_evidence({"a"}, history, {.reverts = {4}}));
  CHECK(flaky_tests_in("test", history_from("aa. a a a . a . a ."), {.reverts = {9}}).at(0).failures == 3);
}

TEST_CASE("a red stretch is taken apart failure by failure") {
  // A commit's small letters are tests, its capitals other errors, and "!" an unread log. A span shows as its failures,
  // the last commit without them, the first with them and the one that fixed them.
  const auto [picture, expected] = GENERATE(table<std::string, std::string>({
      {"a ab b", "a:?-0-2 b:0-1-?"},
      {"ab ab", "ab:?-0-?"},
      {"a b", "a:?-0-1 b:0-1-?"},
      {"a b a", "a:?-0-? b:0-1-2"},
      {"ab b ab", "b:?-0-? a:1-2-?"},
      {"a ! ab", "a:?-0-? b:0-2-?"},
      {"a X ab", "a:?-0-? X:?-1-2 b:0-2-?"},
      {"X XY Y", "X:?-0-2 Y:0-1-?"},
      {"! !", ":?-0-?"},
  }));
  CAPTURE(picture);
  JobHistory red;
  for (const auto commit : split(picture, " ")) {
    auto& result = red.emplace_back();
    if (commit == "!") continue;
    auto& failures = result.failures.emplace();
    for (const char letter : commit) {
      failures.signatures.emplace_back(1, letter);
      (letter >= 'a' ? failures.tests : failures.errors).emplace_back(1, letter);
    }
    failures.only_tests = failures.errors.empty();
  }
  const auto text = [](const std::optional<std::size_t>& at) { return at ? std::to_string(*at) : "?"; };
  Strings shown;
  for (const auto& span : failure_spans(red)) {
    shown.push_back(join(span.failures, "") + ":" +
                    join({text(span.last_without), text(span.first), text(span.fixed)}, "-"));
  }
  CHECK(join(shown, " ") == expected);
}

TEST_CASE("a failure keeps its culprit when it moves to another shard") {
  const auto in_shard = [](std::int64_t first_bad, const std::optional<TrunkCommit>& fixed_by,
                           const std::string& test) {
    return Breakage{.first_bad = {.position = first_bad}, .fixed_by = fixed_by, .failures = {test}};
  };
  std::vector all{in_shard(7, {}, "a"), in_shard(7, {}, "b"), in_shard(5, TrunkCommit{.position = 7}, "a")};
  join_across_shards(all);
  REQUIRE(all.size() == 2);
  CHECK(all[0].first_bad.position == 5);
  CHECK_FALSE(all[0].fixed_by);
}

TEST_CASE("only the branch's own runs are its history") {
  const auto [event, branch, own] = GENERATE(table<std::string, std::string, bool>({
      {"push", "main", true},
      {"schedule", "main", true},
      {"workflow_dispatch", "main", true},
      {"push", "viable/strict", false},
      {"pull_request", "main", false},
      {"pull_request_target", "main", false},
      {"workflow_run", "main", false},
      {"issue_comment", "main", false},
  }));
  CAPTURE(event, branch);
  const CiReport report{
      .runs = {{.id = 1, .suite_id = 2, .name = "pull", .event = event, .branch = branch, .outcome = Outcome::success}},
      .check_runs = {{.id = 3, .suite_id = 2, .name = "test", .app = "github-actions", .outcome = Outcome::success}}};
  CHECK(attempts_in(own_runs(report, "main"), "bot").size() == (own ? 1 : 0));
}

TEST_CASE("a failure decides until a later attempt passes or fails") {
  const auto [second, decisive] = GENERATE(table<Outcome, std::int64_t>(
      {{Outcome::pending, 3}, {Outcome::cancelled, 3}, {Outcome::success, 4}, {Outcome::timed_out, 4}}));
  const CiReport report{
      .runs = {{.id = 1, .suite_id = 2, .name = "pull", .attempt = 2, .outcome = second}},
      .check_runs = {{.id = 3, .suite_id = 2, .name = "test", .app = "github-actions", .outcome = Outcome::failure},
                     {.id = 4, .suite_id = 2, .name = "test", .app = "github-actions", .outcome = second}}};
  std::vector<std::int64_t> found;
  for (const auto& result : attempts_in(report, "bot")) {
    if (result.decisive) found.push_back(result.check.id);
  }
  CHECK(found == std::vector{decisive});
}

TEST_CASE("the logs read for one commit are bounded, and required jobs keep their share") {
  std::vector<TrunkResult> results;
  results.reserve(100);
  for (int job = 0; job < 100; ++job) {
    results.push_back({.check = {.name = "other " + std::to_string(job), .outcome = Outcome::failure}});
  }
  CHECK(logs_to_read(results, {"pull"}).size() == 20);
  for (std::size_t job = 0; job < 20; ++job) results[job].failures.emplace();
  CHECK(logs_to_read(results, {"pull"}).empty());
  results.insert(results.end(), 9, {.check = {.name = "pull / test", .outcome = Outcome::failure}});
  CHECK(logs_to_read(results, {"pull"}).size() == 5);
}

TEST_CASE("a revert needs the bot's own re-run to fail in the same way") {
  const OwnRerun granted{.run = 7, .attempt = 1, .last_check = 1, .granted = true};
  const auto [attempts, rerun, step] = GENERATE_COPY(table<std::string, std::optional<OwnRerun>, RevertStep>({
      {"a", std::nullopt, RevertStep::rerun},
      {"aa", std::nullopt, RevertStep::rerun},
      {"!", std::nullopt, RevertStep::nothing},
      {"a", granted, RevertStep::nothing},
      {"aa", granted, RevertStep::revert},
      {"aa", OwnRerun{.run = 7, .attempt = 1, .last_check = 1}, RevertStep::nothing},
      {"ab", granted, RevertStep::nothing},
      {"a!", granted, RevertStep::nothing},
      {"!a", granted, RevertStep::nothing},
      {"a.a", granted, RevertStep::nothing},
      {"aba", granted, RevertStep::nothing},
  }));
  CAPTURE(attempts);
  const auto results = history_from(attempts);
  CHECK(next_revert_step(broken_by_pull(results.back()), results, rerun, {.required = {"test"}, .auto_revert = true}) ==
        step);
}

TEST_CASE("any doubt holds an automatic revert back") {
  using Change = std::function<void(Breakage&, TrunkSettings&)>;
  const auto [doubt, change] = GENERATE(table<std::string, Change>({
      {"off", [](Breakage&, TrunkSettings& settings) { settings.auto_revert = false; }},
      {"not required", [](Breakage&, TrunkSettings& settings) { settings.required = {"lint"}; }},
      {"parent unfinished", [](Breakage& red, TrunkSettings&) { red.last_good->required = Outcome::pending; }},
      {"a range", [](Breakage& red, TrunkSettings&) { red.last_good->position = 3; }},
      {"never green", [](Breakage& red, TrunkSettings&) { red.last_good.reset(); }},
      {"fixed", [](Breakage& red, TrunkSettings&) { red.fixed_by = TrunkCommit{}; }},
      {"running again", [](Breakage& red, TrunkSettings&) { red.first.latest = false; }},
      {"too many failures", [](Breakage& red, TrunkSettings&) { red.first.failures->incomplete = true; }},
      {"generic", [](Breakage& red, TrunkSettings&) { red.first.failures->signatures.clear(); }},
  }));
  CAPTURE(doubt);
  const auto results = history_from("aa");
  auto breakage = broken_by_pull(results.back());
  TrunkSettings settings{.required = {"test"}, .auto_revert = true};
  change(breakage, settings);
  CHECK(next_revert_step(breakage, results, OwnRerun{7, 1, 1, true}, settings) == RevertStep::nothing);
}

TEST_CASE("a revert is told by its message") {
  CHECK(reads_as_revert("Revert \"Add gears\" (#4)"));
  CHECK(reads_as_revert("Take gears out\n\nThis reverts commit abc."));
  CHECK(reads_as_revert("Merge pull request #5 from acme/revert-4\n\nRevert \"Add gears\""));
  CHECK_FALSE(reads_as_revert("Reverts need a reason"));
}

TEST_CASE("the report fits an issue and quotes other people's text") {
  auto breakage = broken_by_pull(history_from("a").front());
  breakage.first.failures->line = "@everyone\n" + std::string(5000, 'x');
  CHECK_THAT(red_trunk_report("main", {breakage}), Catch::Contains("bad (#12)") && Catch::Contains("`@everyone x"));
  std::vector<Breakage> many(2000, breakage);
  for (std::size_t i = 0; i < many.size(); ++i) many[i].first_bad.position += static_cast<std::int64_t>(i);
  const auto report = red_trunk_report("main", many);
  CHECK(report.size() < 60000);
  CHECK_THAT(report, Catch::Contains("no room"));
}

}  // namespace mergebot
