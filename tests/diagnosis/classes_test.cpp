#include "core/diagnosis/classes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <catch2/catch.hpp>

#include <random>

#include "core/diagnosis/shards.hpp"

namespace mergebot {
namespace {

using enum FailureClass;
constexpr const char* first_shard = "pull / test (cpu, 1, 2)";
constexpr const char* second_shard = "pull / test (cpu, 2, 2)";

struct Patient {
  std::vector<Check> checks;
  DiagnosisFacts facts{.max_unrelated_failures = 10, .head = "head", .merge_base = "base"};
  std::int64_t last_id = 0;

  Check job(const std::string& name, Outcome outcome) {
    return {.name = name, .outcome = outcome, .id = ++last_id, .run_id = 7};
  }

  void fails(const std::string& name, const std::optional<JobFailures>& failures) {
    checks.push_back(job(name, Outcome::failure));
    if (failures) facts.readings[{CheckKind::job, last_id}] = {*failures};
  }
  Reading& reading() { return facts.readings.begin()->second; }

  /// Without signatures it passes.
  TrunkResult& ran(JobHistory& history, const Sha& commit, const std::string& name, const Strings& signatures) {
    const auto position = history.empty() ? 0 : history.back().position + (history.back().commit == commit ? 0 : 1);
    history.push_back({commit, position, job(name, signatures.empty() ? Outcome::success : Outcome::failure)});
    if (!signatures.empty()) history.back().failures = JobFailures{.signatures = signatures};
    return history.back();
  }
  TrunkResult& base(const Strings& signatures, const std::string& name = first_shard) {
    return ran(facts.on_merge_base, "base", name, signatures);
  }
  TrunkResult& trunk(const Sha& commit, const Strings& signatures = {}) {
    return ran(facts.on_trunk, commit, first_shard, signatures);
  }

  DiagnosisNeeds diagnose() { return classify(checks, facts); }

  /// Gives every log that is asked for, until none is. Returns how many.
  int read_all_it_asks_for() {
    int count = 0;
    for (auto needs = diagnose(); !needs.empty(); needs = diagnose()) {
      facts.merge_base_looked_at = true;
      for (const auto& log : needs.logs) {
        ++count;
        const JobFailures failures{.signatures = {log.commit}};
        if (log.commit == facts.head) facts.readings[{CheckKind::job, log.check.id}] = {failures};
        for (auto* history : {&facts.on_merge_base, &facts.on_trunk}) {
          const auto found =
              std::ranges::find(*history, log.check.id, [](const TrunkResult& each) { return each.check.id; });
          if (found != history->end()) found->failures = failures;
        }
      }
      REQUIRE(count < 1000);
    }
    return count;
  }
};

TEST_CASE("shards differ only in the counting values of the closing matrix") {
  const auto [left, right, same] = GENERATE(table<std::string, std::string, bool>({
      {first_shard, second_shard, true},
      {"test (7)", "test (12)", true},
      {"test (linux, 1/4)", "test (linux, 3/8)", true},
      {"test (shard 1 of 2)", "test (shard 2 of 2)", true},
      {"test (default, 1, 5, linux.4xl...", "test (default, 2, 5, linux.4xl...", true},
      {"test (cpu, 1)", "test (gpu, 1)", false},
      {"test (3.11)", "test (3.12)", false},
      {"test (gcc-12)", "test (gcc-13)", false},
      {"test-1 (1)", "test-2 (1)", false},
      {"build (1) / test", "build (2) / test", false},
      {"test", "test (1)", false},
  }));
  CAPTURE(left, right);
  CHECK((without_shard(left) == without_shard(right)) == same);
}

TEST_CASE("an unstable mark must have a job's whole name") {
  const auto [mark, applies] = GENERATE(table<std::string, bool>({{first_shard, true},
                                                                  {second_shard, true},
                                                                  {"pull / test", true},
                                                                  {"pull", false},
                                                                  {"test", false},
                                                                  {"pull / te", false},
                                                                  {"", false},
                                                                  {"pull / test (gpu, 1, 2)", false}}));
  CAPTURE(mark);
  Patient pr;
  pr.facts.unstable = {{mark, 5}};
  pr.checks = {pr.job(first_shard, Outcome::pending), pr.job(first_shard, Outcome::success)};
  pr.diagnose();
  CHECK((pr.checks[0].failure_class == unstable) == applies);
  CHECK_FALSE(pr.checks[1].failure_class);
}

TEST_CASE("only an open issue with the right title names an unstable job") {
  CHECK(job_called_unstable({.title = "UNSTABLE  pull / gpu "}) == "pull / gpu");
  CHECK_FALSE(job_called_unstable({.title = "UNSTABLE "}));
  CHECK_FALSE(job_called_unstable({.title = "Why is UNSTABLE pull / gpu"}));
  CHECK_FALSE(job_called_unstable({.title = "UNSTABLE pull / gpu", .open = false}));
  CHECK_FALSE(job_called_unstable({.title = "UNSTABLE pull / gpu", .is_pull = true}));
}

struct ClassCase {
  const char* what;
  FailureClass expected;
  const char* evidence;
  void (*arrange)(Patient&);
};

void two_episodes(Patient& pr) {
  pr.trunk("t1", {"a", "b"});
  pr.trunk("t2");
  pr.trunk("t3", {"a", "b"});
  pr.trunk("t4");
}

void lose_runner(Patient& pr, int attempt = 1) {
  pr.reading().failures.runner_lost = true;
  pr.facts.runs = {{.id = 7, .attempt = attempt, .outcome = Outcome::failure}};
}

TEST_CASE("a job that fails in two ways gets its class from the evidence") {
  const std::vector<ClassCase> cases{
      {"nothing", new_failure, "did not run", [](Patient&) {}},
      {"green base", new_failure, "passed on the merge base", [](Patient& pr) { pr.base({}); }},
      {"running base", new_failure, "still running", [](Patient& pr) { pr.base({}).check.outcome = Outcome::pending; }},
      {"all on base", broken_trunk, "base",
       [](Patient& pr) {
         pr.base({"a", "b", "c"});
       }},
      {"spread over shards", broken_trunk, "base",
       [](Patient& pr) {
         pr.base({"a"});
         pr.base({"b"}, second_shard);
       }},
      {"some on base", new_failure, "not `b`", [](Patient& pr) { pr.base({"a"}); }},
      {"another job", new_failure, "",
       [](Patient& pr) {
         pr.base({"a", "b"}, "pull / test (gpu, 1, 2)");
       }},
      {"another file", new_failure, "",
       [](Patient& pr) {
         pr.base({"a", "b"}).check.workflow_path = "other.yml";
       }},
      {"base passed since", new_failure, "passed",
       [](Patient& pr) {
         pr.base({"a", "b"}).latest = false;
         pr.base({});
       }},
      {"base unread", undiagnosed, "",
       [](Patient& pr) {
         pr.base({"a", "b"}).failures.reset();
       }},
      {"base unseen", undiagnosed, "", [](Patient& pr) { pr.facts.merge_base_looked_at = false; }},
      {"own change on base", new_failure, "own",
       [](Patient& pr) {
         pr.base({"a", "b"});
         pr.facts.held_own_change = {"base"};
       }},
      {"incomplete", new_failure, "does not name all",
       [](Patient& pr) {
         pr.base({"a", "b"});
         pr.reading().failures.incomplete = true;
       }},
      {"generic", new_failure, "no specific",
       [](Patient& pr) {
         pr.base({"a"});
         pr.reading() = {};
       }},
      {"no log", new_failure, "missing",
       [](Patient& pr) {
         pr.base({"a"});
         pr.reading() = {{.log_missing = true}};
       }},
      {"late log, red base", undiagnosed, "not there yet",
       [](Patient& pr) {
         pr.base({"a"});
         pr.reading() = {.late = true};
       }},
      {"late log, green base", new_failure, "not failed",
       [](Patient& pr) {
         pr.base({});
         pr.reading() = {.late = true};
       }},
      {"cancelled", new_failure, "its end",
       [](Patient& pr) {
         pr.base({"a", "b"});
         pr.checks[0].outcome = Outcome::cancelled;
       }},
      {"timed out here only", new_failure, "",
       [](Patient& pr) {
         pr.base({"a", "b"});
         pr.checks[0].outcome = Outcome::timed_out;
       }},
      {"one episode", new_failure, "",
       [](Patient& pr) {
         pr.trunk("t1", {"a", "b"});
         pr.trunk("t2");
       }},
      {"two episodes", flaky, "failed on t3 and passed on t4", two_episodes},
      {"passed when run again", flaky, "run again",
       [](Patient& pr) {
         pr.trunk("t1", {"a", "b"}).latest = false;
         pr.trunk("t1");
       }},
      {"own change in an episode", new_failure, "",
       [](Patient& pr) {
         two_episodes(pr);
         pr.facts.held_own_change = {"t3"};
       }},
      {"trunk unread", undiagnosed, "",
       [](Patient& pr) {
         two_episodes(pr);
         pr.facts.on_trunk[0].failures.reset();
       }},
      {"unstable", unstable, "ci.unstable", [](Patient& pr) { pr.facts.unstable = {{"pull / test"}}; }},
      {"lost runner", undiagnosed, "run again", [](Patient& pr) { lose_runner(pr); }},
      {"lost twice", new_failure, "only once",
       [](Patient& pr) {
         lose_runner(pr, 2);
         pr.facts.reruns = {{7, 1, {first_shard}}};
       }},
      {"lost after another job", undiagnosed, "",
       [](Patient& pr) {
         lose_runner(pr, 2);
         pr.facts.reruns = {{7, 1, {"pull / build"}}};
       }},
      {"re-run refused", new_failure, "could not be run again",
       [](Patient& pr) {
         lose_runner(pr);
         pr.facts.reruns = {{7, 1, {first_shard}, Rerun::State::refused}};
       }},
      {"re-run never came", new_failure, "could not be run again",
       [](Patient& pr) {
         lose_runner(pr);
         pr.facts.reruns = {{7, 1, {first_shard}, Rerun::State::started}};
         pr.facts.now += patience_with_a_rerun;
       }},
  };
  for (const auto& each : cases) {
    CAPTURE(each.what);
    Patient pr;
    pr.fails(first_shard, JobFailures{.line = "FAILED a", .signatures = {"a", "b"}});
    each.arrange(pr);
    const auto needs = pr.diagnose();
    CHECK(pr.checks[0].failure_class == each.expected);
    CHECK_THAT(pr.checks[0].evidence, Catch::Contains(each.evidence));
    if (each.expected == undiagnosed) CHECK_FALSE(needs.empty());
  }
}

TEST_CASE("a new failure is shown in place of one that the merge base has too") {
  Patient pr;
  pr.fails(first_shard, JobFailures{.line = "FAILED test_old", .signatures = {"test_new", "test_old"}});
  pr.base({"test_old"});
  pr.diagnose();
  CHECK(pr.checks[0].failure_line == "test_new");
}

TEST_CASE("400 failures on each side cost a bounded number of logs") {
  Patient pr;
  for (int shard = 0; shard < 400; ++shard) {
    const auto name = fmt::format("pull / test ({})", shard);
    pr.fails(name, std::nullopt);
    pr.base({"x"}, name).failures.reset();
    pr.ran(pr.facts.on_trunk, "t1", name, {"x"}).failures.reset();
  }
  const int own = 11 + spare_logs;
  CHECK(pr.read_all_it_asks_for() <= 2 * own + 2 * spare_logs);
  CHECK(std::ssize(pr.facts.readings) == own);
  CHECK(std::ranges::count(pr.checks, new_failure, &Check::failure_class) == 400);
}

TEST_CASE("ignored failures do not use up the logs that a verdict needs") {
  Patient pr;
  for (int shard = 0; shard < 100; ++shard) {
    pr.fails(pr.facts.ignored.emplace_back(fmt::format("pull / old ({})", shard)), std::nullopt);
  }
  pr.read_all_it_asks_for();
  pr.fails("pull / late", std::nullopt);
  const auto needs = pr.diagnose();
  REQUIRE(needs.logs.size() == 1);
  CHECK(needs.logs[0].check.name == "pull / late");
}

Patient random_patient(unsigned seed) {
  std::mt19937 dice(seed);
  const auto name = [&] { return Strings{first_shard, second_shard, "pull / lint"}[dice() % 3]; };
  const auto signatures = [&] { return std::vector<Strings>{{}, {}, {"a"}, {"b"}, {"a", "b"}}[dice() % 5]; };
  Patient pr;
  pr.facts.merge_base_looked_at = dice() % 2 == 0;
  pr.fails(first_shard, dice() % 5 == 0
                            ? std::nullopt
                            : std::optional(JobFailures{.signatures = signatures(), .incomplete = dice() % 8 == 0}));
  for (int i = 0; i < 10; ++i) {
    const auto job = name();
    auto& result =
        i < 2 ? pr.base(signatures(), job) : pr.ran(pr.facts.on_trunk, fmt::format("t{}", i), job, signatures());
    if (dice() % 6 == 0) result.failures.reset();
    if (dice() % 8 == 0) pr.facts.held_own_change.insert(result.commit);
  }
  return pr;
}

TEST_CASE("every diagnosis ends, and excuses only what the same job has shown without this PR") {
  std::map<FailureClass, int> seen;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    CAPTURE(seed);
    auto pr = random_patient(seed);
    pr.read_all_it_asks_for();
    const auto found = pr.checks[0].failure_class.value();
    ++seen[found];
    if (found == new_failure) continue;
    const auto& own = pr.reading().failures;
    REQUIRE((!own.incomplete && !own.signatures.empty()));
    for (const auto& signature : own.signatures) {
      const auto shows_it = [&](const TrunkResult& result) {
        return result.check.name != "pull / lint" && !pr.facts.held_own_change.contains(result.commit) &&
               result.failures && includes(result.failures->signatures, signature);
      };
      REQUIRE(std::ranges::count_if(found == flaky ? pr.facts.on_trunk : pr.facts.on_merge_base, shows_it) >=
              (found == flaky ? 2 : 1));
    }
  }
  CHECK(seen[undiagnosed] == 0);
  CHECK(seen[flaky] > 0);
  CHECK(seen[broken_trunk] > 0);
}

}  // namespace
}  // namespace mergebot
