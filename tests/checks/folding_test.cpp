#include <catch2/catch.hpp>

#include "checks/reported.hpp"
#include "core/checks/check_names.hpp"

namespace mergebot {
namespace {

using enum Outcome;

TEST_CASE_METHOD(Reported, "a workflow is known by its file") {
  run("CI", "a.yml", Outcome::cancelled);
  job("old", Outcome::cancelled);
  run("CI", "b.yml", Outcome::failure);
  job("test", Outcome::failure);
  run("CI", "a.yml", Outcome::success);
  job("test", Outcome::success);
  CHECK(folded() == Strings{"CI / test: success", "CI / test: failure"});
}

TEST_CASE_METHOD(Reported, "a run speaks where its jobs do not") {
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

TEST_CASE_METHOD(Reported, "a job's result is that of the latest run that really ran it") {
  const auto [first, second, expected] = GENERATE(table<Outcome, Outcome, Strings>({
      {failure, skipped, {"CI / a: failure"}},
      {failure, cancelled, {"CI / a: failure"}},
      {failure, success, {"CI / a: success"}},
      {failure, pending, {"CI: pending", "CI / a: pending"}},
      {success, failure, {"CI / a: failure"}},
      {success, cancelled, {"CI / a: success"}},
      {success, skipped, {"CI / a: success"}},
      {pending, skipped, {"CI: pending", "CI / a: pending"}},
      {pending, cancelled, {"CI: pending", "CI / a: pending"}},
      {pending, success, {"CI: pending", "CI / a: success"}},
      {cancelled, skipped, {"CI / a: cancelled"}},
      {cancelled, success, {"CI / a: success"}},
      {skipped, cancelled, {"CI / a: cancelled"}},
      {skipped, skipped, {"CI / a: skipped"}},
  }));
  ci({{"a", first}});
  ci({{"a", second}});
  CHECK(folded() == expected);
}

TEST_CASE_METHOD(Reported, "runs for different events all count") {
  const auto [for_pull, for_push, expected] = GENERATE(table<Outcome, Outcome, Strings>({
      {failure, success, {"CI / a: failure", "CI / a: success"}},
      {success, failure, {"CI / a: success", "CI / a: failure"}},
      {skipped, pending, {"CI: pending", "CI / a: pending"}},
      {cancelled, success, {"CI / a: cancelled", "CI / a: success"}},
      {success, cancelled, {"CI / a: success"}},
  }));
  ci({{"a", for_pull}});
  ci({{"a", for_push}}, "push");
  CHECK(folded() == expected);
}

TEST_CASE_METHOD(Reported, "a run that skips everything does not excuse one that never started") {
  const auto outcome = GENERATE(startup_failure, action_required, cancelled);
  run("CI", ci_file, outcome);
  ci({{"a", skipped}});
  CHECK(folded() == Strings{"CI: " + std::string(name_of(outcome)), "CI / a: skipped"});
  ci({{"a", success}});
  CHECK(folded() == Strings{"CI / a: success"});
}

TEST_CASE_METHOD(Reported, "a failure waits for a later run that has not come to its job") {
  ci({{"a", failure}});
  run("CI", ci_file, pending);
  CHECK(folded() == Strings{"CI: pending", "CI / a: pending"});
  CHECK(checks().back().after_failure);
  job("a", skipped);
  CHECK(folded() == Strings{"CI: pending", "CI / a: failure"});
}

TEST_CASE_METHOD(Reported, "a cancelled job is forgotten only if the other run had good reason to skip it") {
  ci({{"build", cancelled}, {"test", cancelled}, {"deploy", cancelled}, {"x (${{ matrix.os }})", cancelled}});
  ci({{"build", success}, {"test", skipped}, {"deploy", skipped}});
  file("{pull_request: {types: [opened, synchronize, labeled]}}",
       R"({build: {}, test: {if: "github.event.action != 'labeled'"}, deploy: {if: "github.ref == 'x'"}})");
  CHECK(weighed() == Strings{"CI / build: success", "CI / deploy: skipped", "CI / test: cancelled"});
}

TEST_CASE_METHOD(Reported, "two jobs of one name both count") {
  ci({{"a", failure}, {"a", success}, {"b", failure}});
  CHECK(folded() == Strings{"CI / a: failure", "CI / a: success", "CI / b: failure"});

  SECTION("in a new attempt") {
    update_run(2, pending);
    job("a", success);
    job("a", success);
    job("b", success);
    update_run(2, success);
    CHECK(folded() == Strings{"CI / a: success", "CI / a: success", "CI / b: success"});
  }
  SECTION("until a later run has only one") {
    ci({{"a", success}, {"b", success}});
    CHECK(folded() == Strings{"CI / a: success", "CI / b: success"});
  }
  SECTION("when a later run runs only one of them") {
    ci({{"a", skipped}, {"a", success}, {"b", success}});
    CHECK(folded() == Strings{"CI / a: success", "CI / a: failure", "CI / b: success"});
  }
}

TEST_CASE_METHOD(Reported, "a forge that numbers attempts is believed") {
  ci({{"a", failure}, {"a", failure}, {"a", success}}).attempt = 2;
  update_run(2, success);
  for (auto& each : report.check_runs) each.attempt = each.outcome == success ? 2 : 1;
  report.check_runs.erase(report.check_runs.begin());
  CHECK(folded() == Strings{"CI / a: success"});
}

TEST_CASE_METHOD(Reported, "a check that a step made counts under whichever run it is filed, until it is made anew") {
  run("Labeler", "l.yml", success);
  const auto first = report.runs.back().suite_id;
  if (GENERATE(true, false)) report.runs.back().event = agent_event;
  run("Labeler", "l.yml", success);
  check_run("github-actions", "Results", failure, first);
  CHECK(folded() == Strings{"Labeler / Results: failure"});
  check_run("github-actions", "Results", success, first);
  CHECK(std::ranges::all_of(checks(), passed));
}

TEST_CASE_METHOD(Reported, "a review by the forge's agent is not CI") {
  ci({{"review", GENERATE(failure, pending, success)}}, std::string(agent_event));
  CHECK(folded().empty());
}

TEST_CASE_METHOD(Reported, "a commit is green only by what really ran") {
  const auto [jobs, name, expected] = GENERATE(table<Jobs, std::string, Outcome>({
      {{{"a", skipped}, {"b", skipped}}, "CI", skipped},
      {{{"a", success}, {"b", skipped}}, "CI", success},
      {{{"a", success}, {"b", skipped}}, "CI / b", skipped},
      {{{"setup", failure}, {"x / a", success}, {"x / b", skipped}}, "CI / x", skipped},
      {{{"a", skipped}, {"b", pending}}, "CI", pending},
      {{{"a", skipped}, {"b", failure}}, "CI", failure},
  }));
  ci(jobs);
  CHECK(required_outcome({name}, fold_checks(report, ""), {}) == expected);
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
