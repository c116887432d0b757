#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

const Setup with_test_reports{.settings = "ci: {test_reports: ['junit-*'], comment_interval: 1s, flaky_window: 5m}"};

using ReportShards = std::vector<Files>;

/// A name that ends in "?" is skipped.
Files junit_of(const Strings& tests) {
  std::string xml = "<testsuite>";
  for (const auto& test : tests) {
    xml += "<testcase name='" + replace_all(test, "?", "") + "'>" + (test.ends_with('?') ? "<skipped/>" : "") +
           "</testcase>";
  }
  return {{"report.xml", xml + "</testsuite>"}};
}

std::int64_t start_reporting_run(Scenario& s, const Sha& commit, const ReportShards& shards) {
  const auto run = s.repo.start_run({.head = commit, .jobs = {{"test", Outcome::pending}}});
  for (std::size_t shard = 0; shard < shards.size(); ++shard) {
    s.repo.add_artifact(run, "junit-" + std::to_string(shard), shards[shard]);
  }
  s.repo.add_artifact(run, "wheel", {{"a.whl", "x"}});
  return run;
}

void report_tests(Scenario& s, const Sha& commit, const ReportShards& shards) {
  s.finish_ci(start_reporting_run(s, commit, shards));
  s.wait(5s);
}

int artifact_downloads(Scenario& s) { return s.github.traffic().count("GET", "*/actions/artifacts/*/zip"); }

}  // namespace

TEST_CASE("a workflow that did not start is shown with the error in the file that it calls") {
  Scenario s;
  const int pull = s.open_pull(
      {.files = {{".github/workflows/gpu.yml", "on: push\njobs:\n  a:\n    uses: ./.github/workflows/_build.yml\n"},
                 {".github/workflows/_build.yml", "on: workflow_call\njobs:\n  a: b: c\n"},
                 {".github/workflows/silent.yml", "on: push\njobs: a: b\n"}}});
  s.repo.start_run({.head = s.repo.pull(pull).head, .name = "gpu", .outcome = Outcome::startup_failure});
  s.wait(90s);
  CHECK_THAT(s.ci_comment(pull), mentions("NO SIGNAL", "_build.yml`, line 3", "silent.yml`, line 2"));
}

TEST_CASE("tests are compared over all shards once both runs have finished, and each artifact is read once") {
  Scenario s(with_test_reports);
  report_tests(s, s.repo.tip("main"), {junit_of({"test_moved", "test_gone"}), junit_of({"test_off"})});
  const int pull = s.open_pull();
  const auto run = start_reporting_run(s, s.repo.pull(pull).head,
                                       {junit_of({"test_off?", "test_moved?"}), junit_of({"test_moved"})});
  s.wait(5s);
  CHECK(s.ci_comment(pull).empty());

  s.finish_ci(run);
  s.wait(5s);
  CHECK_THAT(s.ci_comment(pull), mentions("NO SIGNAL", "test_gone", "test_off") && !mentions("test_moved"));

  s.restart_bot();
  s.say(pull, who::author, "@mergebot drci");
  s.wait(90s);
  CHECK(artifact_downloads(s) == 4);
  CHECK(s.github.traffic().count("GET", "*/artifacts") == 2);
}

TEST_CASE("an artifact that cannot be read is reported, and its tests have not vanished") {
  Scenario s(with_test_reports);
  report_tests(s, s.repo.tip("main"), {junit_of({"test_one"}), junit_of({"test_two"})});
  const int pull = s.open_pull();
  const auto head = s.repo.pull(pull).head;
  std::string cause = "not valid XML";
  SECTION("broken") { report_tests(s, head, {junit_of({"test_one"}), {{"report.xml", "<testsuite><testc"}}}); }
  SECTION("expired") {
    const auto run = start_reporting_run(s, head, {junit_of({"test_one"})});
    s.repo.expire_artifact(s.repo.add_artifact(run, "junit-1", junit_of({"test_two"})));
    s.finish_ci(run);
    s.wait(5s);
    cause = "expired";
  }
  CHECK_THAT(s.ci_comment(pull), mentions("junit-1", cause) && !mentions("test_two"));
}

TEST_CASE("a download that fails is tried again") {
  Scenario s(with_test_reports);
  report_tests(s, s.repo.tip("main"), {junit_of({"test_one", "test_two"})});
  const int pull = s.open_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/actions/artifacts/*/zip", .times = 4});
  report_tests(s, s.repo.pull(pull).head, {junit_of({"test_one"})});
  s.wait(3min);
  CHECK_THAT(s.ci_comment(pull), mentions("test_two") && !mentions("test_one") && !mentions("could not be read"));
}

TEST_CASE("tests that the default branch has not run within the window are listed") {
  Scenario s(with_test_reports);
  const auto listed = [&] { return s.read("/tests", ""); };
  report_tests(s, s.repo.tip("main"),
               {junit_of({"test_kept", "test_gone", "test_off?", "test_gpu?"}), junit_of({"test_gpu"})});
  CHECK_THAT(listed(), mentions("test_off") && !mentions("test_gone") && !mentions("test_gpu"));

  s.wait(6min);
  report_tests(s, s.repo.commit("main", {{"a", "1"}}), {junit_of({"test_kept"}), {{"report.xml", "<"}}});
  CHECK_THAT(listed(), !mentions("test_gone"));

  report_tests(s, s.repo.commit("main", {{"a", "2"}}), {junit_of({"test_kept", "test_gpu"})});
  CHECK_THAT(listed(), mentions("test_gone") && !mentions("test_kept"));

  s.clock.advance(std::chrono::days(31));
  s.settle();
  report_tests(s, s.repo.commit("main", {{"a", "3"}}), {junit_of({"test_kept", "test_new?"})});
  CHECK_THAT(listed(), mentions("test_new") && !mentions("test_gone"));
}

TEST_CASE("a test is listed as soon as its job runs without it, and when its workflow has stopped") {
  Scenario s(with_test_reports);
  const auto nightly =
      s.repo.start_run({.head = s.repo.tip("main"), .name = "nightly", .jobs = {{"test", Outcome::pending}}});
  s.repo.add_artifact(nightly, "junit-all", junit_of({"test_slow", "test_moved"}));
  s.finish_ci(nightly);
  report_tests(s, s.repo.tip("main"), {junit_of({"test_kept", "test_gone", "test_moved", "test_off"})});
  report_tests(s, s.repo.commit("main", {{"a", "1"}}), {junit_of({"test_kept", "test_off?"})});
  CHECK(s.read("/tests", "/not_run_total") == "2");
  CHECK_THAT(s.read("/tests", "/not_run/0"), mentions("test_gone", "vanished"));
  CHECK_THAT(s.read("/tests", "/not_run/1"), mentions("test_off", "skipped"));

  s.wait(6min);
  CHECK(s.read("/tests", "/not_run_total") == "2");  // the branch is quiet
  report_tests(s, s.repo.commit("main", {{"a", "2"}}), {junit_of({"test_kept", "test_off"})});
  CHECK(s.read("/tests", "/not_run_total") == "3");
  CHECK_THAT(s.read("/tests", "/not_run/2"), mentions("test_slow", "stopped", "nightly"));
}

TEST_CASE("a job that never runs on PRs is no lost signal, unless the PR is what stops it") {
  const std::string path = ".github/workflows/pull.yml";
  const auto workflow = [](const std::string& gpu) {
    return "name: pull\non: [push, pull_request]\njobs:\n  test: {}\n  gpu: {" + gpu +
           "}\n  deploy: {if: github.event_name == 'push'}\n";
  };
  Scenario s({.settings = with_test_reports.settings, .files = {{path, workflow("")}}});
  const auto base =
      s.repo.start_run({.head = s.repo.tip("main"), .jobs = {{"test", Outcome::pending}, {"gpu"}, {"deploy"}}});
  s.repo.add_artifact(base, "junit-deploy", junit_of({"test_smoke"}));
  s.finish_ci(base);

  const int innocent = s.open_pull();
  s.run_ci(innocent, {{"test"}, {"gpu"}, {"deploy", Outcome::skipped}});
  const int guilty = s.open_pull({.files = {{path, workflow("if: github.event_name == 'push'")}}});
  s.run_ci(guilty, {{"test"}, {"gpu", Outcome::skipped}, {"deploy", Outcome::skipped}});
  s.wait(5s);
  CHECK(s.ci_comment(innocent).empty());
  CHECK_THAT(s.ci_comment(guilty), mentions("NO SIGNAL", "pull / gpu") && !mentions("pull / deploy"));
}

TEST_CASE("no artifact is asked for unless the settings name some") {
  Scenario s;
  report_tests(s, s.repo.tip("main"), {junit_of({"test_one"})});
  report_tests(s, s.repo.pull(s.open_pull()).head, {});
  s.wait(90s);
  CHECK(s.github.traffic().count("GET", "*/artifacts*") == 0);
}

TEST_CASE("a workflow that a PR deletes is lost signal, unless it never ran on PRs") {
  const std::string on = GENERATE("[push, pull_request]", "{push: {branches: [main]}}");
  const std::string path = ".github/workflows/full.yml";
  Scenario s({.files = {{path, "name: full\non: " + on + "\njobs: {test: {runs-on: x}}\n"}}});
  s.run_ci(s.repo.tip("main"), {{"test"}}, "full");
  const int pull = s.green_pull({.files = {{path, File::removed()}}});
  s.wait(2min);
  CHECK(contains(s.ci_comment(pull), "`full` no longer runs") == contains(on, "pull_request"));
}

}  // namespace mergebot::scenario
