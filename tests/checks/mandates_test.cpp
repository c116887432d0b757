#include <catch2/catch.hpp>

#include "checks/reported.hpp"
#include "core/checks/check_findings.hpp"

namespace mergebot {
namespace {

using enum Outcome;

struct Judged : Reported {
  Rule rule{.mandatory_checks = {"CI"}};
  Settings settings;
  MergeOptions options;
  BaseChecks base;

  /// With every failure in that class.
  [[nodiscard]] Readiness readiness(FailureClass failure_class = FailureClass::new_failure) const {
    auto all = checks();
    for (auto& check : all) {
      if (failed(check)) check.failure_class = failure_class;
    }
    return judge_checks(all, rule, settings, options, opened, base).readiness();
  }
  void it_was_the_base() { base.reported = fold_checks(std::exchange(report, {}), ""); }
};

TEST_CASE_METHOD(Judged, "a name is satisfied only by what reports it on the base") {
  ci({{"test", success}}, "push");
  it_was_the_base();
  SECTION("not by a status") { status("mallory", "CI", success); }
  SECTION("not by an app") { check_run("other", "CI / test", success); }
  SECTION("not by another file") {
    run("CI", ".github/workflows/mine.yml", success);
    job("test", success);
  }
  CHECK(readiness() == Readiness::waiting);
  ci({{"test", success}});
  CHECK(readiness() == Readiness::ready);
}

TEST_CASE_METHOD(Judged, "a name's source can be an account, a setting, or another of the base's files") {
  status("jenkins", "CI", success);
  it_was_the_base();
  status("mallory", "CI", success);
  REQUIRE(readiness() == Readiness::waiting);
  SECTION("the account") { status("Jenkins", "CI", success); }
  SECTION("the setting") {
    settings.ci.sources["CI"] = "app:new-ci";
    check_run("new-ci", "CI", success);
  }
  SECTION("the file") {
    file("pull_request");
    base.workflows = history.base_workflows;
    ci({{"test", success}});
  }
  CHECK(readiness() == Readiness::ready);
}

TEST_CASE_METHOD(Judged, "the checks that protection requires are mandatory, by their whole names") {
  const auto [required, expected] = GENERATE(table<RequiredCheck, Readiness>({
      {{"test"}, Readiness::ready},
      {{"CI / test"}, Readiness::ready},
      {{"CI / t*", true}, Readiness::ready},
      {{"mergebot"}, Readiness::ready},
      {{"CI / t*"}, Readiness::waiting},
      {{"tes"}, Readiness::waiting},
      {{"slow"}, Readiness::waiting},
      {{"ci/jenkins"}, Readiness::waiting},
  }));
  CAPTURE(required.name);
  settings.merge.wait_for = WaitFor::mandatory;
  base.required = {required};
  ci({{"test", success}});
  status("jenkins", "slow", pending);
  CHECK(readiness() == expected);
  options.mode = MergeMode::force;
  CHECK(readiness() == Readiness::ready);
}

TEST_CASE_METHOD(Judged, "a failure that kept mandatory jobs from running is not excused") {
  const auto [jobs, expected] = GENERATE(table<std::string, Readiness>({
      {"{setup: {}, unit: {needs: setup}}", Readiness::blocked},
      {"{setup: {}, middle: {needs: [Setup]}, unit: {needs: middle}}", Readiness::blocked},
      {R"({a: {name: "set${{ matrix.x }}"}, b: {name: unit, needs: a}})", Readiness::blocked},
      {"{setup: {}, unit: {if: x}}", Readiness::ready},
      {"{setup: {needs: unit}, unit: {needs: unit}}", Readiness::ready},
  }));
  CAPTURE(jobs);
  rule.mandatory_checks = {"CI / unit"};
  file("pull_request", jobs);
  ci({{"setup", failure}, {"unit", skipped}});
  CHECK(readiness(FailureClass::broken_trunk) == expected);
  options = {.mode = MergeMode::ignore_current, .ignored = {"CI / setup"}, .may_ignore_mandatory = false};
  CHECK(readiness() == expected);
}

TEST_CASE_METHOD(Judged, "ignoring a mandatory check takes a right, and a cancelled one is never ignored") {
  const auto [outcome, may, expected] = GENERATE(table<Outcome, bool, Readiness>({
      {failure, true, Readiness::ready},
      {failure, false, Readiness::blocked},
      {cancelled, true, Readiness::blocked},
  }));
  ci({{"test", outcome}});
  status("docs", "preview", failure);
  options = {.mode = MergeMode::ignore_current, .ignored = {"CI / test", "preview"}, .may_ignore_mandatory = may};
  CHECK(readiness() == expected);
}

TEST_CASE_METHOD(Judged, "waiting only for mandatory checks") {
  settings.merge.wait_for = WaitFor::mandatory;
  SECTION("leaves out other workflows that have yet to start") {
    rule.mandatory_checks = {"CLA"};
    status("signer[bot]", "CLA", success);
    file("pull_request");
    CHECK(readiness() == Readiness::ready);
  }
  SECTION("takes in a run that has yet to come to a mandatory job") {
    rule.mandatory_checks = {"CI / test"};
    ci({{"test", success}}, "push");
    ci({{"build", pending}});
    CHECK(readiness() == Readiness::waiting);
  }
  SECTION("does not let a new run sweep a failure aside") {
    rule.mandatory_checks = {};
    ci({{"test", failure}});
    ci({{"test", pending}});
    CHECK(readiness() == Readiness::waiting);
  }
}

}  // namespace
}  // namespace mergebot
