#include <catch2/catch.hpp>

#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

/// What GitHub reports, with ids that grow and a clock that ticks at each report.
struct Reported {
  CiReport report;
  std::int64_t next_id = 1;

  Instant tick() { return gate_now + std::chrono::seconds(next_id++); }

  void run(const std::string& name, const std::string& file, Outcome outcome) {
    const auto id = next_id;
    report.runs.push_back({.id = id, .suite_id = id, .name = name, .path = file, .outcome = outcome});
    report.runs.back().updated_at = tick();
  }
  void update_run(int attempt, Outcome outcome) {
    report.runs.back().attempt = attempt;
    report.runs.back().outcome = outcome;
    report.runs.back().updated_at = tick();
  }
  void check_run(const std::string& app, const std::string& name, Outcome outcome, std::int64_t suite = 0) {
    const auto time = tick();
    report.check_runs.push_back({.id = next_id,
                                 .suite_id = suite,
                                 .name = name,
                                 .app = app,
                                 .outcome = outcome,
                                 .started_at = time,
                                 .completed_at = outcome == Outcome::pending ? Instant{} : time});
  }
  void job(const std::string& name, Outcome outcome) {
    check_run("github-actions", name, outcome, report.runs.back().suite_id);
  }
  void status(const std::string& creator, const std::string& context, Outcome outcome) {
    report.statuses.push_back({.id = next_id++, .context = context, .outcome = outcome, .creator = creator});
  }

  [[nodiscard]] Strings folded() const {
    Strings lines;
    for (const auto& check : fold_checks(report, "lander[bot]")) {
      lines.push_back(check.name + ": " + std::string(name_of(check.outcome)));
    }
    return lines;
  }
};

TEST_CASE_METHOD(Reported, "only the latest run of each workflow file counts") {
  run("CI", "a.yml", Outcome::cancelled);
  job("old", Outcome::cancelled);
  run("CI", "b.yml", Outcome::failure);
  job("test", Outcome::failure);
  run("CI", "a.yml", Outcome::success);
  job("test", Outcome::success);
  CHECK(folded() == Strings{"CI / test: success", "CI / test: failure"});
}

TEST_CASE_METHOD(Reported, "a run speaks where its jobs do not") {
  using enum Outcome;
  const auto [outcome, jobs, expected] = GENERATE(table<Outcome, std::vector<Outcome>, Strings>({
      {pending, {}, {"CI: pending"}},
      {pending, {success}, {"CI: pending", "CI / a: success"}},
      {pending, {failure}, {"CI: pending", "CI / a: failure"}},
      {action_required, {}, {"CI: action_required"}},
      {startup_failure, {}, {"CI: startup_failure"}},
      {failure, {}, {"CI: failure"}},
      {failure, {success}, {"CI: failure", "CI / a: success"}},
      {failure, {pending}, {"CI: pending", "CI / a: pending"}},
      {cancelled, {}, {"CI: cancelled"}},
      {cancelled, {failure}, {"CI: cancelled", "CI / a: failure"}},
      {cancelled, {cancelled}, {"CI / a: cancelled"}},
      {success, {}, {}},
  }));
  run("CI", "ci.yml", outcome);
  for (const auto each : jobs) job("a", each);
  CHECK(folded() == expected);
}

TEST_CASE_METHOD(Reported, "a new attempt replaces the old one, whichever event comes first") {
  run("CI", "ci.yml", Outcome::pending);
  job("build", Outcome::success);
  job("test", Outcome::failure);
  update_run(1, Outcome::failure);

  SECTION("the run's") {
    update_run(2, Outcome::pending);
    CHECK(folded() == Strings{"CI: pending", "CI / build: success", "CI / test: pending"});
    job("build", Outcome::success);
    job("test", Outcome::failure);
    update_run(2, Outcome::pending);
    CHECK(folded() == Strings{"CI: pending", "CI / build: success", "CI / test: failure"});
  }
  SECTION("the job's") {
    job("test", Outcome::success);
    CHECK(folded() == Strings{"CI: pending", "CI / build: success", "CI / test: success"});
    update_run(2, Outcome::success);
    CHECK(folded() == Strings{"CI / build: success", "CI / test: success"});
  }
}

TEST_CASE_METHOD(Reported, "a job is pending until its run is known") {
  check_run("github-actions", "test", Outcome::success, 55);
  CHECK(folded() == Strings{"test: pending"});
}

TEST_CASE_METHOD(Reported, "other apps and statuses count with their latest result, and the bot's own does not") {
  check_run("coverage", "lines", Outcome::failure);
  check_run("coverage", "lines", Outcome::neutral);
  check_run("other", "lines", Outcome::action_required);
  check_run("lander", "mergebot", Outcome::failure);
  check_run("other", "mergebot", Outcome::pending);
  status("lander[bot]", "mergebot", Outcome::failure);
  status("signer[bot]", "cla", Outcome::failure);
  status("signer[bot]", "CLA", Outcome::success);
  CHECK(folded() == Strings{"CLA: success", "lines: neutral", "lines: action_required", "mergebot: pending"});
  const auto checks = fold_checks(report, "lander[bot]");
  CHECK(checks.at(0).app == "signer");
  CHECK(failed(checks.at(2)));
}

TEST_CASE("outcomes and classes have names") {
  for (int i = 0; i <= static_cast<int>(Outcome::stale); ++i) {
    CHECK(outcome_named(name_of(static_cast<Outcome>(i))) == static_cast<Outcome>(i));
  }
  CHECK_FALSE(outcome_named("green"));
  CHECK(name_of(FailureClass::undiagnosed) == "new");
  CHECK(name_of(FailureClass::broken_trunk) == "broken_trunk");
}

}  // namespace
}  // namespace mergebot
