#include <catch2/catch.hpp>

#include "checks/reported.hpp"

namespace mergebot {
namespace {

using enum Outcome;
using enum PullEventKind;

TEST_CASE_METHOD(Reported, "CI against a former base does not count") {
  ci({{"test", GENERATE(success, failure)}});
  happens(base_changed, "release");
  CHECK(weighed() == Strings{"CI / test: former base"});

  SECTION("nor when it is run again") {
    update_run(2, pending);
    job("test", success);
    update_run(2, success);
    CHECK(weighed() == Strings{"CI / test: former base"});
  }
  SECTION("and a run that skips everything mends nothing") {
    ci({{"test", skipped}});
    CHECK(weighed() == Strings{"CI / test: former base"});
  }
  SECTION("nor does a run for the push") {
    ci({{"test", success}}, "push");
    CHECK(weighed() == Strings{"CI / test: former base", "CI / test: success"});
  }
  SECTION("a new run does") {
    ci({{"test", success}});
    CHECK(weighed() == Strings{"CI / test: success"});
  }
  SECTION("a workflow that does not run for the new base is not waited for") {
    file("{pull_request: {branches: [release]}}");
    CHECK(weighed().empty());
  }
  SECTION("the file tells whether a new run comes by itself") {
    file("pull_request");
    CHECK(checks().at(0).needs_a_new_run);
    file("{pull_request: {types: [opened, synchronize, edited]}}");
    CHECK_FALSE(checks().at(0).needs_a_new_run);
  }
}

TEST_CASE_METHOD(Reported, "CI counts again when the PR is back on the base that it tested") {
  ci({{"test", success}});
  happens(base_changed, "main");
  ci({{"test", failure}});
  happens(base_changed, "release");
  CHECK(weighed() == Strings{"CI / test: success"});
}

TEST_CASE_METHOD(Reported, "CI for another PR with the same head counts only if it has the same base") {
  history.same_head = {
      {.number = 8, .title = "Theirs", .head_branch = "topic", .base = "release", .created_at = opened}};
  auto& other = history.same_head.front();

  SECTION("told by its branch, its title or its number") {
    auto& theirs = ci({{"test", success}});
    const int way = GENERATE(0, 1, 2);
    if (way == 0) theirs.branch = other.head_branch = "twin";
    if (way == 1) theirs.title = "Theirs";
    if (way == 2) theirs.pull = 8;
    CHECK(weighed() == Strings{"CI / test: other pull"});
    other.base = "main";
    CHECK(weighed() == Strings{"CI / test: success"});
  }
  SECTION("runs that cannot be told apart must all pass") {
    ci({{"test", success}});
    CHECK(weighed() == Strings{"CI / test: other pull"});
    ci({{"test", failure}});
    ci({{"test", success}});
    CHECK(weighed() == Strings{"CI / test: success", "CI / test: failure", "CI / test: success"});
  }
  SECTION("a pass for the other erases no failure here") {
    ci({{"test", failure}}).title = "Mine";
    ci({{"test", success}}).title = "Theirs";
    CHECK(weighed() == Strings{"CI / test: failure"});
  }
  SECTION("a run from before this PR was opened is not its own") {
    history.same_head.clear();
    ci({{"test", success}});
    history.pull.created_at = tick();
    CHECK(weighed() == Strings{"CI / test: other pull"});
  }
}

TEST_CASE_METHOD(Reported, "jobs that were skipped for a draft have not passed") {
  ci({{"lint", success}, {"test", skipped}, {"deploy", skipped}});
  happens(readied);

  SECTION("without a file, all that was skipped is in doubt until a run does more") {
    ci({{"lint", success}, {"test", skipped}, {"deploy", skipped}});
    CHECK(weighed() == Strings{"CI / deploy: draft", "CI / lint: success", "CI / test: draft"});
    ci({{"lint", success}, {"test", success}, {"deploy", skipped}});
    CHECK(weighed() == Strings{"CI / deploy: skipped", "CI / lint: success", "CI / test: success"});
  }
  SECTION("so it is if the file does not explain the skip") {
    file("pull_request", "{lint: {}, test: {uses: acme/ci/.github/workflows/t.yml@v1}, deploy: {if: x}}");
    CHECK(weighed() == Strings{"CI / deploy: skipped", "CI / lint: success", "CI / test: draft"});
  }
  SECTION("the file tells which jobs ask, themselves or through what they need") {
    file("pull_request", GENERATE(R"({lint: {}, test: {if: "!github.event.pull_request.draft"}, deploy: {if: x}})",
                                  R"({lint: {steps: [{run: "echo ${{ github.event.pull_request.draft }}"}]},
                                      test: {needs: lint}, deploy: {if: x}})"));
    CHECK(weighed() == Strings{"CI / deploy: skipped", "CI / lint: success", "CI / test: draft"});
    CHECK(checks().back().needs_a_new_run);
  }
}

TEST_CASE_METHOD(Reported, "a run that is made just after the PR became ready may still see a draft") {
  history.arrival.time = tick();
  happens(readied);
  ci({{"test", skipped}});
  CHECK(weighed() == Strings{"CI / test: draft"});
}

TEST_CASE_METHOD(Reported, "a draft spell after CI has run changes nothing") {
  ci({{"test", success}, {"deploy", skipped}});
  happens(drafted);
  happens(readied);
  CHECK(weighed() == Strings{"CI / deploy: skipped", "CI / test: success"});
}

TEST_CASE_METHOD(Reported, "a workflow is waited for if its file says that it runs for this PR") {
  const auto [on, expected] = GENERATE(table<std::string, bool>({
      {"pull_request", true},
      {"[push, pull_request]", true},
      {"{pull_request: }", true},
      {"pull_request_target", true},
      {"{schedule: [{cron: x}], workflow_dispatch: }", false},
      {"{pull_request: {types: [labeled]}}", false},
      {"{pull_request: {types: opened}}", false},
      {"{pull_request: {types: [synchronize]}}", true},
      {"{pull_request: {branches: [main]}}", true},
      {"{pull_request: {branches: ['release/**']}}", false},
      {"{pull_request: {branches: ['**', '!main']}}", false},
      {"{pull_request: {branches-ignore: 'ma*'}}", false},
      {"{pull_request: {branches-ignore: [docs]}}", true},
      {"{pull_request: {paths: ['docs/**']}}", false},
      {"{pull_request: {paths: ['*.cpp']}}", false},
      {"{pull_request: {paths: [src]}}", false},
      {"{pull_request: {paths: ['**.cpp']}}", true},
      {"{pull_request: {paths: ['src/**/*.[ch]pp?']}}", true},
      {"{pull_request: {paths: ['src/**', '!**/sum.*']}}", false},
      {"{pull_request: {paths: ['src/**', '!**/sum.*', '**.cpp']}}", true},
      {"{pull_request: {paths-ignore: ['src/**']}}", false},
      {"{pull_request: {paths-ignore: ['**.md']}}", true},
      {"{pull_request: {paths: ['+']}}", false},
      {"push", true},
      {"{push: {branches: [main]}}", false},
      {"{push: {tags: ['v*']}}", false},
      {"{push: {paths: ['src/**']}}", false},
  }));
  CAPTURE(on);
  history.arrival.followed_another = true;
  status("signer[bot]", "CLA", success);
  file(on);
  CHECK(includes(weighed(), "CI: not started") == expected);
}

TEST_CASE_METHOD(Reported, "what is not waited for although a file names the event") {
  file("[push, pull_request]");
  REQUIRE(weighed() == Strings{"CI: not started"});
  SECTION("a workflow that is switched off") { history.disabled_workflows = {ci_file}; }
  SECTION("one that the PR deletes") {
    history.files = {ci_file};
    history.head_workflows = std::make_shared<WorkflowFiles>();
  }
  SECTION("one that only the base has, once the head is no longer new") {
    history.head_workflows = std::make_shared<WorkflowFiles>();
    history.arrival.time = opened - std::chrono::minutes(4);
    REQUIRE(weighed() == Strings{"CI: not started"});
    history.arrival.time = opened - std::chrono::minutes(5);
  }
  SECTION("a push to a fork") {
    file("push");
    history.pull.from_fork = true;
  }
  CHECK(weighed().empty());
}

TEST_CASE_METHOD(Reported, "the run for the push does not stand for the one for the PR") {
  file("[push, pull_request]");
  ci({{"test", success}}, "push");
  CHECK(weighed() == Strings{"CI: not started", "CI / test: success"});
}

TEST_CASE_METHOD(Reported, "the skipped run of a label does not stand for a late one that tests") {
  ci({{"test", success}});
  history.last_head = fold_checks(std::exchange(report, {}), "");
  history.arrival = {.time = opened, .followed_another = true};
  happens(labeled, "merging");
  ci({{"test", skipped}});

  SECTION("without a file") {}
  SECTION("with one that does not explain the skip") { file("pull_request"); }
  CHECK(weighed() == Strings{"CI: not started", "CI / test: skipped"});
  CHECK(weighed(opened + std::chrono::minutes(5)) == Strings{"CI / test: skipped"});
  file("pull_request", "{test: {if: x}}");
  CHECK(weighed() == Strings{"CI / test: skipped"});
}

TEST_CASE_METHOD(Reported, "where no file tells, what ran on the last head is waited for") {
  ci({{"test", success}});
  run("Manual", "manual.yml", failure);
  report.runs.back().event = "workflow_dispatch";
  status("jenkins", "ci/jenkins", success);
  history.last_head = fold_checks(std::exchange(report, {}), "");
  history.arrival = {.time = opened, .followed_another = true, .rebased_by_bot = true};

  CHECK(weighed() == Strings{"CI: not started", "ci/jenkins: not started"});
  CHECK(weighed(opened + std::chrono::minutes(5)) == Strings{"CI: not started"});
  file("{pull_request: {paths: ['docs/**']}}");
  status("jenkins", "ci/jenkins", success);
  CHECK(weighed() == Strings{"ci/jenkins: success"});
}

}  // namespace
}  // namespace mergebot
