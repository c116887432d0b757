#include <algorithm>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

Job job_with_failed(const Strings& tests, const std::string& more = "") {
  std::string log;
  for (const auto& test : tests) log += "FAILED tests/test_math.py::" + test + " - assert 3 == 4\n";
  return {"test", Outcome::failure, log + more};
}

int merge_despite(Scenario& s, const Job& job, const NewPull& pull = {}) {
  const int pr = s.approved_pull(pull);
  s.run_ci(pr, {job});
  s.say(pr, who::author, "@mergebot merge");
  return pr;
}

TEST_CASE("a test that the settings quarantine stops no merge, and hides nothing else") {
  Scenario s({.settings = "merge: {method: push}\nci: {quarantined_tests: ['test_net_*']}"});
  CHECK_FALSE(s.landed(merge_despite(s, job_with_failed({"test_net_a", "test_sum"}))));
  CHECK_FALSE(s.landed(merge_despite(s, job_with_failed({"test_net_a"}, "2 failed in 1.2s\n"))));
  CHECK_FALSE(s.landed(merge_despite(s, job_with_failed({"test_net_a"}, "a.c:1:1: error: no\n"))));

  const int pr = s.approved_pull();
  s.run_ci(pr, {job_with_failed({"test_net_a", "test_net_b"})});
  s.wait(2min);
  CHECK_THAT(s.ci_comment(pr), mentions("QUARANTINED", "ci.quarantined_tests"));
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));

  s.run_ci(s.repo.tip("main"), {job_with_failed({"test_net_a"})});
  CHECK(s.read("/trunk", "/red") == "false");
}

TEST_CASE("a PR that has landed still shows why its failure was tolerated") {
  Scenario s;
  s.run_ci(s.repo.tip("main"), {job_with_failed({"test_sum"})});
  const int pr = merge_despite(s, job_with_failed({"test_sum"}));
  REQUIRE(s.landed(pr));
  CHECK(s.checks(pr).at(0).failure_class == "broken_trunk");
}

TEST_CASE("only a writer's open issue quarantines a test, and not for the PR that says it fixes it") {
  Scenario s;
  s.repo.open_issue(who::outsider, "DISABLED test_product");
  const int issue = s.repo.open_issue(who::reviewer, "DISABLED test_sum");
  CHECK_FALSE(s.landed(merge_despite(s, job_with_failed({"test_product"}))));
  CHECK(s.landed(merge_despite(s, job_with_failed({"test_sum"}))));

  SECTION("even if the default branch has the failure too") {
    s.run_ci(s.repo.tip("main"), {job_with_failed({"test_sum"})});
    const int fix = merge_despite(s, job_with_failed({"test_sum"}), {.body = "Fixes #" + std::to_string(issue)});
    CHECK_FALSE(s.landed(fix));
    s.wait(2min);
    CHECK_THAT(s.ci_comment(fix), mentions("NEW FAILURE", "must pass"));
  }
  SECTION("even if no webhook tells that the issue was closed") {
    const int pr = s.approved_pull();
    s.run_ci(pr, {job_with_failed({"test_sum"})});
    s.repo.close(issue, who::reviewer);
    s.github.webhooks().drop();
    s.say(pr, who::author, "@mergebot merge");
    CHECK_FALSE(s.landed(pr));
  }
}

TEST_CASE("the flaky list offers an issue, which is told once when its test has been passing") {
  Scenario s({.settings = "ci: {flaky_window: 10m}"});
  const auto trunk_runs = [&](const Job& job) { s.run_ci(s.repo.commit("main", {{"a", s.repo.tip("main")}}), {job}); };
  for (int episode = 0; episode < 2; ++episode) {
    trunk_runs(job_with_failed({"test_race"}));
    trunk_runs({"test"});
  }
  const auto title = s.read("/tests", "/flaky/0/quarantine_issue/title");
  CHECK_THAT(s.read("/tests", "/flaky/0/quarantine_issue/url"), mentions("/acme/widgets/issues/new?title=DISABLED%20"));
  const int issue = s.repo.open_issue(who::reviewer, title);
  s.settle();
  CHECK(s.read("/tests", "/flaky/0/quarantined") == "true");

  s.wait(25min);
  CHECK(s.replies(issue).empty());  // its job has not run
  trunk_runs(job_with_failed({"test_race"}));
  trunk_runs({"test"});
  s.wait(9min);
  CHECK(s.replies(issue).empty());
  for (int commit = 0; commit < 5; ++commit) {
    trunk_runs({"test"});
    s.wait(5min);
  }
  CHECK(s.replies(issue, "has been passing for 10m").size() == 1);
  CHECK(s.read("/tests", "/quarantined/0/passing") == "true");
}

}  // namespace
}  // namespace mergebot::scenario
