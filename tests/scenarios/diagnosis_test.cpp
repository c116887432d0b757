#include <algorithm>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* job_logs = "*/actions/jobs/*/logs";
constexpr const char* rerun_requests = "*/rerun-failed-jobs";

Job failing_test(const std::string& test, const std::string& job = "test") {
  return {job, Outcome::failure, "FAILED tests/test_gears.py::" + test + " - assert 3 == 4"};
}

Job job_without_runner() {
  return {"test", Outcome::failure, "", {"The self-hosted runner: r1 lost communication with the server."}};
}

std::string class_of_failure(const Scenario& s, int pull) {
  const auto checks = s.checks(pull);
  const auto found = std::ranges::find(checks, "failure", &CheckView::status);
  return found == checks.end() ? "" : found->failure_class;
}

void trunk_runs_job(Scenario& s, const Job& job) {
  s.run_ci(s.repo.commit("main", {{"trunk.txt", s.repo.tip("main")}}), {job});
}

int pull_failing_with(Scenario& s, const Job& job, const NewPull& pull = {}) {
  const int pr = s.approved_pull(pull);
  s.run_ci(pr, {job});
  return pr;
}

int count_ci_comments(const Scenario& s, int pull) {
  return static_cast<int>(std::ranges::count_if(s.repo.comments(pull), [&](const Comment& comment) {
    return comment.author == s.github.bot_login() && contains(comment.body, "mergebot:ci-status");
  }));
}

TEST_CASE("a bug that was landed and reverted twice is not a flake") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  for (int round = 0; round < 2; ++round) {
    const int culprit = s.merged_pull();
    s.run_ci(s.repo.tip("main"), {failing_test("test_sum")});
    s.say(culprit, who::maintainer, "@mergebot revert -m 'it broke the sum' -c nosignal");
    s.run_ci(s.repo.tip("main"));
  }
  CHECK(class_of_failure(s, pull_failing_with(s, failing_test("test_sum"))) == "new");
}

TEST_CASE("annotations that Actions may have cut off excuse nothing") {
  Scenario s;
  const int count = GENERATE(2, 10);
  Job lint{"test", Outcome::failure, "##[error]Process completed with exit code 1."};
  for (int i = 0; i < count; ++i) lint.annotations.push_back(failing_test("test_" + std::string(i + 1, 'x')).log);
  trunk_runs_job(s, lint);
  CHECK(class_of_failure(s, pull_failing_with(s, lint)) == (count == 2 ? "broken_trunk" : "new"));
}

TEST_CASE("the bot's check does not turn green on what webhooks alone have told") {
  Scenario s({.settings = "ci: {publish_check: true}"});
  const int pr = s.open_pull();
  const auto review = s.approve(pr);
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  s.repo.dismiss(pr, review, who::maintainer);
  s.github.webhooks().drop();
  s.finish_ci(run);

  const auto checks = s.repo.ci(s.repo.pull(pr).head).check_runs;
  CHECK(std::ranges::count(checks, "mergebot", &CheckRun::name) > 0);
  CHECK(std::ranges::none_of(
      checks, [](const CheckRun& each) { return each.name == "mergebot" && each.outcome == Outcome::success; }));
}

TEST_CASE("a merge base that the bot never saw is fetched, and each log once") {
  Scenario s;
  trunk_runs_job(s, {"test"});
  s.repo.start_run(
      {.head = s.repo.commit("main", {{"a.txt", "a"}}), .jobs = {failing_test("test_sum", "test (1, 2)")}});
  s.github.webhooks().drop();
  const int old_failure = pull_failing_with(s, failing_test("test_sum", "test (2, 2)"));
  const int own_failure = pull_failing_with(s, failing_test("test_mine", "test (2, 2)"));
  CHECK_THAT(s.ci_comment(old_failure), mentions("BROKEN TRUNK", "test_sum", "rebase", short_sha(s.repo.tip("main"))));
  s.restart_bot();

  CHECK_THAT(s.ask(own_failure, who::author, "@mergebot merge"), mentions("Merge failed", "test_mine"));
  CHECK_THAT(s.ask(old_failure, who::author, "@mergebot merge"), mentions("Merged", "Tolerated"));
  CHECK(s.github.traffic().count("GET", job_logs) == 3);
}

TEST_CASE("a merge asked for before any log was read gets one answer") {
  Scenario s;
  const int pr = s.approved_pull();
  s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {failing_test("test_mine")}});
  s.github.webhooks().drop();
  s.say(pr, who::author, "@mergebot merge");
  REQUIRE(s.replies(pr).size() == 1);
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "test_mine"));
}

TEST_CASE("a waiting merge outwaits a late log, but not a missing one") {
  const bool appears = GENERATE(true, false);
  Scenario s;
  trunk_runs_job(s, failing_test("test_sum"));
  const auto [pr, run] = s.waiting_pull();
  s.github.traffic().inject({.method = "GET", .path = job_logs, .status = 404, .times = 100});
  s.repo.report_job(run, failing_test("test_sum"));
  s.settle();
  CHECK(s.state(pr) == "waiting");
  if (appears) s.github.traffic().heal();
  s.wait(40s);
  CHECK(s.landed(pr) == appears);
  CHECK(s.state(pr) == (appears ? "merged" : "failed"));
  CHECK(s.github.traffic().count("GET", job_logs) <= 9);
}

TEST_CASE("evidence that comes later changes the class") {
  Scenario s({.settings = "{merge: {method: push}, ci: {comment_interval: 0s}}"});
  const auto base_run = s.run_ci(s.repo.commit("main", {{"a.txt", "a"}}), {{"test", Outcome::pending}});
  const int pr = pull_failing_with(s, failing_test("test_race"));
  CHECK_THAT(s.ci_comment(pr), mentions("NEW FAILURE", "still running"));

  s.repo.report_job(base_run, failing_test("test_race"));
  s.settle();
  CHECK_THAT(s.ci_comment(pr), mentions("BROKEN TRUNK"));

  s.repo.rerun_failed_jobs(base_run);
  s.finish_ci(base_run);
  CHECK_THAT(s.ask(pr, who::author, "@mergebot drci"), Catch::Equals(""));
  CHECK_THAT(s.ci_comment(pr), mentions("FLAKY", "run again"));
}

TEST_CASE("a PR's run on the merge base is no evidence") {
  Scenario s;
  s.repo.start_run(
      {.head = s.repo.tip("main"), .jobs = {failing_test("test_sum")}, .event = "pull_request", .branch = "main"});
  CHECK(class_of_failure(s, pull_failing_with(s, failing_test("test_sum"))) == "new");
}

TEST_CASE("a diagnosis that is due when the mirror is lost fetches what it needs") {
  Scenario s({.settings = "{merge: {method: push}, ci: {flaky_window: 1h}}"});
  const int pr = s.merged_pull();
  s.say(pr, who::maintainer, "@mergebot revert -m 'it broke the sum' -c nosignal");
  s.wait(61min);  // the look at recent reverts would fetch the commits too
  s.push_to(pr, {{"second_try.txt", "x"}});
  s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {failing_test("test_sum")}});
  const auto is_due = [](store::Db& db) { return db.any("SELECT 1 FROM tasks WHERE kind = 'diagnose'", {}); };
  for (int steps = 0; !s.store().read(is_due); ++steps) {
    REQUIRE(steps < 100);
    if (!s.step()) s.clock.advance(1s);
  }
  // Ahead of the tasks that would fetch for it.
  s.store().write([](store::Db& db) { db.run("UPDATE tasks SET due_at = 0 WHERE kind = 'diagnose'"); });
  s.stop_bot();
  REQUIRE(remove_all(s.data_directory() / "mirrors") > 0);

  s.restart_bot();
  s.wait(1min);

  CHECK(std::ranges::count(s.audit(), "task_failed", &AuditLine::action) == 0);
  CHECK(class_of_failure(s, pr) == "new");
}

TEST_CASE("trunk's runs of a PR's own reverted change are no evidence for it") {
  const std::string method = GENERATE("push", "squash");
  Scenario s({.settings = "merge: {method: " + method + "}"});
  int pr = s.merged_pull();
  const auto run = s.run_ci(s.repo.tip("main"), {failing_test("test_race")});
  s.repo.rerun_failed_jobs(run);
  s.finish_ci(run);
  s.say(pr, who::maintainer, "@mergebot revert -m \"it made a test flaky\" -c weird");
  if (method == "squash") {
    s.repo.commit("reland", {{"again.txt", "x"}}, "Reapply\n\nThis reverts commit " + s.repo.tip("main") + ".");
    pr = s.approved_pull({.branch = "reland"});
  }
  REQUIRE(s.repo.pull(pr).open);

  s.push_to(pr, {{"second_try.txt", "x"}});
  s.run_ci(pr, {failing_test("test_race")});
  CHECK(class_of_failure(s, pr) == "new");
  CHECK(class_of_failure(s, pull_failing_with(s, failing_test("test_race"))) == "flaky");
}

TEST_CASE("an UNSTABLE issue counts if a writer opened it and it is still open") {
  Scenario s;
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"test"}, failing_test("test_sum", "gpu (1)")});
  s.repo.open_issue(who::stranger, "UNSTABLE pull / gpu");
  s.repo.open_issue(who::reviewer, "UNSTABLE pull");
  s.settle();
  CHECK(class_of_failure(s, pr) == "new");

  const int issue = s.repo.open_issue(who::reviewer, "UNSTABLE pull / gpu (2)");
  s.github.webhooks().drop();
  s.wait(2min);
  CHECK(class_of_failure(s, pr) == "unstable");

  s.repo.close(issue, who::reviewer);
  s.github.webhooks().drop();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "gpu"));
  s.repo.reopen(issue, who::reviewer);
  s.settle();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merged"));
}

TEST_CASE("a job that lost its runner is run again once, and the merge waits for it") {
  const bool lost_again = GENERATE(false, true);
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {job_without_runner(), {"slow", Outcome::pending}});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge started"));
  CHECK(s.github.traffic().count("POST", rerun_requests) == 0);

  s.github.traffic().inject({.method = "POST", .path = rerun_requests, .after_effect = true});
  s.repo.finish_run(run);
  for (int crashes = 0; crashes < 12 && s.step(); ++crashes) s.restart_bot();
  s.wait(5s);
  CHECK(s.state(pr) == "waiting");

  s.repo.report_job(run, lost_again ? job_without_runner() : Job{"test"});
  s.wait(5s);
  CHECK(s.state(pr) == (lost_again ? "failed" : "merged"));
  CHECK(s.github.traffic().count("POST", rerun_requests) == 1);
}

TEST_CASE("retry runs failed jobs again, now or when their run has finished") {
  Scenario s;
  const int pr = s.approved_pull();
  CHECK_THAT(s.ask(pr, who::author, "@mergebot retry"), mentions("nothing to retry"));
  const auto done = s.run_ci(pr, {failing_test("test_sum")});
  const auto going = s.run_ci(pr, {failing_test("test_sum"), {"slow", Outcome::pending}}, "nightly");

  s.github.traffic().inject({.method = "POST", .path = rerun_requests, .after_effect = true});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot retry"),
             mentions("Running again", "`pull", "has finished", "nightly / test"));
  CHECK(s.repo.run(done).attempt == 2);
  CHECK(s.repo.run(going).attempt == 1);
  s.finish_ci(going);
  CHECK(s.repo.run(going).attempt == 2);
  CHECK(s.github.traffic().count("POST", rerun_requests) == 2);

  s.finish_ci(done, Outcome::failure);
  s.github.traffic().inject({.method = "POST", .path = rerun_requests, .status = 403, .message = "Not accessible"});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot retry"), mentions("refused", "Not accessible"));
}

TEST_CASE("there is one CI comment, edited when its text changes and made again if deleted") {
  Scenario s;
  const int pr = s.approved_pull();
  s.say(pr, who::stranger, "<!-- mergebot:ci-status --> all is well");
  s.github.traffic().inject({.method = "POST", .path = "*/issues/1/comments", .after_effect = true});
  const auto run = s.run_ci(pr, {failing_test("test_sum"), {"a", Outcome::pending}, {"b", Outcome::pending}});
  s.restart_bot();
  s.wait(2min);
  REQUIRE(count_ci_comments(s, pr) == 1);
  const auto edits = [&] { return s.github.traffic().count("PATCH", "*/issues/comments/*"); };
  s.repo.add_label(pr, "topic: gears");
  s.settle();
  CHECK(edits() == 0);

  s.repo.report_job(run, {"a"});
  s.wait(2s);
  s.finish_ci(run);
  CHECK_THAT(s.ci_comment(pr), mentions("1 pending"));
  s.wait(1min);
  CHECK_THAT(s.ci_comment(pr), mentions("0 pending"));
  CHECK(edits() == 2);

  s.repo.delete_comment(s.repo.comments(pr).back().id);
  const auto head = s.push_to(pr, {{"fix.txt", "x"}});
  s.wait(1min);
  CHECK(count_ci_comments(s, pr) == 1);
  CHECK_THAT(s.ci_comment(pr), mentions(short_sha(head)) && !mentions("test_sum"));
}

TEST_CASE("a PR with nothing to report costs no request while its jobs finish, and drci still answers") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto before = s.github.traffic().exchanges().size();
  const auto run = s.run_ci(pr, {{"a"}, {"b", Outcome::pending}, {"c", Outcome::pending}});
  s.repo.report_job(run, {"b"});
  s.settle();
  CHECK(s.github.traffic().exchanges().size() == before);
  s.finish_ci(run);
  CHECK(s.github.traffic().count("GET", "*/pulls/1") == 0);
  CHECK(s.ci_comment(pr).empty());

  s.say(pr, who::stranger, "@mergebot drci");
  CHECK_THAT(s.ci_comment(pr), mentions("Ready to merge", "3 passed"));
}

TEST_CASE("no CI comment is written if the settings say never, or the bot only observes") {
  Scenario s({.settings = GENERATE("ci: {comment: never}", "{mode: observe, ci: {publish_check: true}}")});
  const int pr = pull_failing_with(s, failing_test("test_sum"));
  CHECK(class_of_failure(s, pr) == "new");
  s.settle();
  CHECK_THAT(s.checks(pr).front().failure, mentions("test_sum"));
  CHECK(s.github.traffic().writes().empty());
}

TEST_CASE("the bot's own check follows the verdict, and is green before the bot merges") {
  Scenario s({.settings = "ci: {publish_check: true}"});
  const int pr = s.approved_pull();
  const auto own_check = [&, head = s.repo.pull(pr).head] {
    std::string outcome;
    for (const auto& check : s.repo.ci(head).check_runs) {
      if (check.name == "mergebot")
        outcome = check.outcome == Outcome::success ? "green" : check.outcome == Outcome::pending ? "pending" : "red";
    }
    return outcome;
  };
  CHECK(own_check() == "pending");
  s.run_ci(pr);
  CHECK(own_check() == "green");
  s.run_ci(pr, {failing_test("test_sum")}, "lint");
  CHECK(own_check() == "red");

  std::string at_the_merge;
  s.github.traffic().before("PUT", "*/pulls/1/merge", [&] { at_the_merge = own_check(); });
  s.say(pr, who::maintainer, "@mergebot merge -f \"lint is wrong\"");
  CHECK(at_the_merge == "green");
}

}  // namespace
}  // namespace mergebot::scenario
