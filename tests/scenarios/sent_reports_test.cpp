#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

Setup outside_ci_setup(const std::string& check = "jenkins") {
  return {
      .settings = "merge: {method: push}\ntrunk: {report_issue: true}",
      .rules = "- {name: All, patterns: ['*'], approved_by: ['role:write'], mandatory_checks_name: ['" + check + "']}"};
}

void send_report(Scenario& s, const Sha& commit, const std::string& body, const std::string& check = "jenkins") {
  REQUIRE(s.api("PUT", "/reports/" + commit + "?check=" + check, body).status == 200);
  s.settle();
}

void outside_ci_says(Scenario& s, const Sha& commit, Outcome outcome, const std::string& check = "jenkins") {
  s.repo.set_status(commit, check, outcome, "ci[bot]", "Build ended");
  s.settle();
}

std::string sent_log(const std::string& test) { return "FAILED t.py::" + test + " - assert 3 == 4\n"; }

std::string sent_junit(const std::string& test) {
  return "<testsuite failures='1'><testcase classname='Cart' name='" + test + "'><failure/></testcase></testsuite>";
}

TEST_CASE("a report is evidence whether it comes before its status or after") {
  Scenario s(outside_ci_setup());
  const auto report = GENERATE(&sent_log, &sent_junit);
  outside_ci_says(s, s.repo.tip("main"), Outcome::failure);
  send_report(s, s.repo.tip("main"), report("test_sum"));
  CHECK_THAT(s.read("/trunk", "/breakages/0/failure"), mentions("test_sum"));

  const int other = s.approved_pull();
  send_report(s, s.repo.pull(other).head, report("test_product"));
  outside_ci_says(s, s.repo.pull(other).head, Outcome::failure);
  CHECK_THAT(s.ask(other, who::author, "@mergebot merge"), mentions("Merge failed", "test_product"));

  const int same = s.approved_pull();
  outside_ci_says(s, s.repo.pull(same).head, Outcome::pending);
  s.say(same, who::author, "@mergebot merge");
  outside_ci_says(s, s.repo.pull(same).head, Outcome::failure);
  CHECK(s.state(same) == "waiting");
  SECTION("it comes") {
    send_report(s, s.repo.pull(same).head, report("test_sum"));
    CHECK(s.landed(same));
  }
  SECTION("it comes in two files") {
    const bool second_is_new = GENERATE(true, false);
    send_report(s, s.repo.pull(same).head, report("test_sum"), "jenkins&part=a&with=b");
    CHECK(s.state(same) == "waiting");
    send_report(s, s.repo.pull(same).head, second_is_new ? report("test_new") : "40 passed\n", "jenkins&part=b&with=a");
    CHECK(s.state(same) == (second_is_new ? "failed" : "merged"));
  }
  SECTION("it never comes") {
    s.wait(2min);
    CHECK(s.state(same) == "failed");
  }
}

TEST_CASE("the report of an earlier attempt excuses no later one") {
  Scenario s(outside_ci_setup());
  const int pr = s.approved_pull();
  for (const auto& commit : {s.repo.tip("main"), s.repo.pull(pr).head}) {
    send_report(s, commit, sent_log("test_sum"));
    outside_ci_says(s, commit, Outcome::failure);
  }
  outside_ci_says(s, s.repo.pull(pr).head, Outcome::pending);
  outside_ci_says(s, s.repo.pull(pr).head, Outcome::failure);
  s.say(pr, who::author, "@mergebot merge");
  s.wait(2min);
  CHECK(s.state(pr) == "failed");
}

TEST_CASE("a CI that names its checks by their trigger is compared across them") {
  const auto [on_trunk, on_pull] = GENERATE(table<std::string, std::string>(
      {{"ci/woodpecker/push/test", "ci/woodpecker/pr/test"},
       {"continuous-integration/jenkins/branch", "continuous-integration/jenkins/pr-head"}}));
  Scenario s(outside_ci_setup(on_pull));
  const int pr = s.approved_pull();
  for (const auto& [commit, check] :
       {std::pair(s.repo.tip("main"), on_trunk), std::pair(s.repo.pull(pr).head, on_pull)}) {
    send_report(s, commit, sent_log("test_sum"), check);
    outside_ci_says(s, commit, Outcome::failure, check);
  }
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("reports name a culprit, and a flake when a re-run passes") {
  Scenario s(outside_ci_setup());
  outside_ci_says(s, s.repo.tip("main"), Outcome::success);
  const Sha commit = s.repo.commit("main", {{"a", "1"}});
  s.settle();
  send_report(s, commit, sent_log("test_race"));
  outside_ci_says(s, commit, Outcome::failure);
  CHECK_THAT(s.repo.issues().at(0).body, mentions("Broken by " + commit, "test_race"));
  send_report(s, commit, "40 passed in 1s\n");
  outside_ci_says(s, commit, Outcome::success);
  CHECK(s.read("/tests", "/flaky/0/test") == "t.py::test_race");
}

}  // namespace
}  // namespace mergebot::scenario
