#include <algorithm>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* plain_merge = "@mergebot merge";

Files with_workflow(const std::string& name, const std::string& on, const std::string& jobs = "{test: {runs-on: x}}") {
  return {{".github/workflows/" + name + ".yml", "name: " + name + "\non: " + on + "\njobs: " + jobs + "\n"}};
}

/// The outcome that branch protection sees. `stale` if there is no such check.
Outcome published_on(const Scenario& s, const Sha& head) {
  auto checks = s.repo.ci(head).check_runs;
  std::erase_if(checks, [](const CheckRun& check) { return check.name != own_check_name; });
  return checks.empty() ? Outcome::stale : checks.back().outcome;
}

}  // namespace

TEST_CASE("the skipped run that a label starts neither ends a wait nor wipes out a failure") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.run_ci(pr, {{"test", Outcome::skipped}});
  CHECK(s.state(pr) == "waiting");

  s.finish_ci(run, Outcome::failure);
  s.run_ci(pr, {{"test", Outcome::skipped}});
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge failed", "pull / test"));
}

TEST_CASE("CI must run again after a retarget, also one that the bot did not see") {
  Scenario s({.files = with_workflow("pull", "pull_request")});
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.repo.open_pull({.base = "release"});
  s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {{"test"}}});
  s.clock.advance(2s);
  s.repo.retarget(pr, "main");
  s.github.webhooks().drop();
  s.clock.advance(5s);
  s.approve(pr);
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge failed", "former base", "pull / test", "reopen"));

  s.run_ci(pr);
  s.say(pr, who::author, plain_merge);
  CHECK(s.landed(pr));
}

TEST_CASE("a merge waits for the run that follows a draft") {
  Scenario s({.files = with_workflow("pull", "{pull_request: {types: [opened, synchronize, ready_for_review]}}",
                                     "{test: {if: '!github.event.pull_request.draft', runs-on: x}}")});
  const int pr = s.approved_pull({.draft = true});
  s.run_ci(pr, {{"test", Outcome::skipped}});
  s.repo.set_draft(pr, false);
  s.settle();
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", "draft", "pull / test"));

  s.run_ci(pr);
  CHECK(s.landed(pr));
}

TEST_CASE("a merge waits for the workflows that run for the PR, and for no others") {
  auto files = with_workflow("lint", "pull_request");
  files.merge(with_workflow("docs", "{pull_request: {paths: ['docs/**']}}"));
  files.merge(with_workflow("retired", "pull_request"));
  Scenario s({.files = files});
  s.repo.disable_workflow(".github/workflows/retired.yml");
  const int pr = s.green_pull();
  s.repo.commit("main", with_workflow("newer", "pull_request"));
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", "yet to start", "lint"));

  s.run_ci(pr, {{"test"}}, "lint");
  CHECK(s.landed(pr));
}

TEST_CASE("one quick status does not land a rebased head") {
  Scenario s({.rules = ""});
  const int pr = s.green_pull();
  s.repo.commit("main", {{"other.txt", "moved on\n"}});
  s.say(pr, who::author, "@mergebot merge -r");
  s.repo.set_status(s.repo.pull(pr).head, "CLA", Outcome::success);
  s.wait(10min);
  CHECK(s.state(pr) == "waiting");

  s.run_ci(pr);
  CHECK(s.landed(pr));
}

TEST_CASE("runs that neither the index nor a webhook tells of are found") {
  Scenario s;
  const int pr = s.approved_pull();
  const Sha head = s.repo.pull(pr).head;
  s.repo.start_run({.head = head, .jobs = {{"test"}}, .indexed = false});
  const auto late = s.repo.start_run({.head = head, .name = "gpu", .more_to_come = true, .indexed = false});
  s.github.webhooks().drop();
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", "gpu"));

  s.finish_ci(late);
  CHECK(s.landed(pr));
}

TEST_CASE("GitHub's odd reports of CI do not hold a good PR") {
  Scenario s;
  const int pr = s.approved_pull();
  const Sha head = s.repo.pull(pr).head;
  s.repo.report_check({.head = head, .app = "github-actions", .name = "Made by a run on another commit"});
  s.repo.start_run({.head = head, .jobs = {{.name = "test", .left_in_progress = true}}, .run_name = "Testing it"});
  s.repo.start_run({.head = head,
                    .jobs = {{"review", Outcome::failure}},
                    .path = "dynamic/agents/copilot-pull-request-reviewer",
                    .event = "dynamic"});
  s.say(pr, who::author, plain_merge);
  CHECK(s.landed(pr));
}

TEST_CASE("a run's title does not pass for a workflow's name") {
  Scenario s;
  const int pr = s.approved_pull();
  s.repo.start_run({.head = s.repo.pull(pr).head, .name = "labeler", .jobs = {{"label"}}, .run_name = "pull"});
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", "not started", "pull"));
}

TEST_CASE("a status does not pass for the workflow that has its name on the base") {
  Scenario s;
  s.repo.start_run({.head = s.repo.tip("main"), .jobs = {{"test"}}});
  if (GENERATE(true, false)) s.github.webhooks().drop();
  const int pr = s.approved_pull();
  s.repo.set_status(s.repo.pull(pr).head, "pull", Outcome::success, who::author);
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", ".github/workflows/pull.yml"));

  s.run_ci(pr);
  CHECK(s.landed(pr));
}

TEST_CASE("a check that protection or a ruleset requires is waited for") {
  Scenario s;
  s.repo.protect("main", {.ruleset = GENERATE(true, false), .required_checks = {"test", "ci/jenkins"}});
  const int pr = s.green_pull();
  CHECK_THAT(s.ask(pr, who::author, plain_merge), mentions("Merge started", "ci/jenkins", "protection"));

  s.repo.set_status(s.repo.pull(pr).head, "ci/jenkins", Outcome::success);
  s.settle();
  CHECK(s.landed(pr));
}

TEST_CASE("ignoring a mandatory check takes its own right") {
  Scenario s;
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"test", Outcome::failure}});
  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot merge -i"), mentions("Merge failed", "ignore_mandatory", "maintain"));
  s.say(pr, who::maintainer, "@mergebot merge -i");
  CHECK(s.landed(pr));
}

TEST_CASE("a check that becomes mandatory is no longer ignored for a writer") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.run_ci(pr, {{"spelling", Outcome::failure}}, "lint");
  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot merge -i"), mentions("Merge started"));
  s.set_rules("- {name: All, patterns: ['*'], approved_by: [bob], mandatory_checks_name: [pull, lint]}");
  s.finish_ci(run);
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("in a stack a failure is ignored only on the PR that had it") {
  Scenario s;
  const int lower = s.approved_pull({.branch = "lower"});
  const int upper = s.approved_pull({.base = "lower"});
  const bool lower_fails_first = GENERATE(true, false);
  s.run_ci(lower_fails_first ? lower : upper, {{"test", Outcome::failure}});
  const auto run = s.run_ci(lower_fails_first ? upper : lower, {{"test", Outcome::pending}});
  CHECK_THAT(s.ask(upper, who::maintainer, "@mergebot merge -i"), mentions("Merge started"));

  s.finish_ci(run, Outcome::failure);
  CHECK(s.state(upper) == "failed");
  s.say(upper, who::maintainer, "@mergebot merge -i");
  CHECK(s.landed(lower));
}

TEST_CASE("the published check is green only if every open PR with that head may land") {
  Scenario s({.settings = "ci: {publish_check: true}"});
  const int pr = s.green_pull();
  const Sha head = s.repo.pull(pr).head;
  REQUIRE(published_on(s, head) == Outcome::success);

  s.repo.set_branch("twin", head);
  const int twin = s.open_pull({.branch = "twin"});
  CHECK(published_on(s, head) == Outcome::failure);
  s.approve(pr, who::maintainer);
  CHECK(published_on(s, head) == Outcome::failure);

  SECTION("until it is approved") { s.approve(twin); }
  SECTION("until it closes") { s.repo.close(twin, who::author); }
  SECTION("until it moves on") { s.push_to(twin, {{"more.txt", "x\n"}}); }
  s.settle();
  CHECK(published_on(s, head) == Outcome::success);
}

TEST_CASE("the published check does not stay green") {
  Scenario s({.settings = "{ci: {publish_check: true}, merge: {max_check_age: 10m}}"});
  const int pr = s.green_pull({.files = {{"README.md", "mine\n"}}});
  const Sha head = s.repo.pull(pr).head;
  REQUIRE(published_on(s, head) == Outcome::success);

  SECTION("when the results have aged") { s.wait(10min); }
  SECTION("when the base has come to conflict") { s.repo.commit("main", {{"README.md", "theirs\n"}}); }
  SECTION("when the approver has lost the right") { s.repo.set_role(who::reviewer, Role::read); }
  SECTION("on a head that the PR has left") { s.push_to(pr, {{"more.txt", "x\n"}}); }
  SECTION("when the PR is closed without landing") { s.repo.close(pr, who::author); }
  s.wait(61s);
  CHECK(published_on(s, head) != Outcome::success);
}

TEST_CASE("a stack is no way round the CI that runs only for its target") {
  const std::string branches = GENERATE("main", "release");
  Scenario s({.files = with_workflow("full", "{pull_request: {branches: [" + branches + "]}}")});
  const int lower = s.green_pull();
  s.run_ci(lower, {{"test"}}, "full");
  const int upper = s.green_pull({.base = "change-1"});

  const auto reply = s.ask(upper, who::author, plain_merge);

  CHECK(s.landed(upper) == (branches == "release"));
  if (branches == "main") CHECK_THAT(reply, mentions("Merge failed", "stack", "`full`", "`branches`"));
}

TEST_CASE(
    "a workflow that a PR makes unreadable fails by name though it has no run, and one that it deletes does not") {
  Scenario s({.files = with_workflow("full", "pull_request")});
  const bool deletes = GENERATE(true, false);
  const File text = deletes ? File::removed() : File("on: [pull_request\n");
  const int pr = s.green_pull({.author = who::outsider, .files = {{".github/workflows/full.yml", text}}});

  const auto reply = s.ask(pr, who::reviewer, plain_merge);

  CHECK(s.landed(pr) == deletes);
  if (!deletes) CHECK_THAT(reply, mentions("Merge failed", "full.yml"));
}

TEST_CASE("a workflow that ran on the last head is not waited for once its file is gone") {
  Scenario s({.files = with_workflow("old", "pull_request")});
  const int pr = s.green_pull();
  s.run_ci(pr, {{"test"}}, "old");
  s.repo.commit("main", {{".github/workflows/old.yml", File::removed()}});
  s.repo.rebase(pr);
  s.run_ci(pr);

  s.say(pr, who::author, plain_merge);

  CHECK(s.landed(pr));
}

}  // namespace mergebot::scenario
