#include <catch2/catch.hpp>

#include "core/gate/label_requirements.hpp"
#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

using namespace std::chrono_literals;

TEST_CASE_METHOD(GateCase, "a reviewed and tested PR is ready") {
  facts.opinions.push_back(opinion_of("stranger"));
  CHECK(name_of(verdict().readiness()) == "ready");
  CHECK(verdict().rule == "Core");
  CHECK(verdict().approvers == Strings{"ana"});
}

TEST_CASE_METHOD(GateCase, "one refusal names every cause") {
  facts.pull.open = false;
  facts.pull.draft = true;
  facts.pull.labels = {"Do Not Merge"};
  facts.target = "release/3";
  facts.conflicts = {"src/clash.cpp"};
  facts.submodules = {"third_party/zlib"};
  facts.policy_change.rules_error = "line 4: unknown key";
  facts.freeze = 99;
  facts.opinions = {opinion_of("ben", ReviewState::changes_requested)};
  policy.settings.labels.required = {{"notes:*", "internal"}};
  rule().mandatory_checks.emplace_back("Lint");
  add(result("pull / test", Outcome::failure));
  facts.checks.back().failure_line = "FAILED test_sum";
  add(result("docs / html", Outcome::pending));
  expect(*this,
         {Kind::closed, Kind::draft, Kind::conflict, Kind::base_not_allowed, Kind::blocking_label, Kind::missing_label,
          Kind::freeze, Kind::submodule, Kind::invalid_rules, Kind::approval, Kind::changes_requested,
          Kind::check_failed, Kind::check_missing, Kind::check_pending},
         {"`src/clash.cpp`", "`release/3`", "`merge.branches`", "`Do Not Merge`", "`notes:*`, `internal`", "#99",
          "`third_party/zlib`", "line 4", "`ana`", "`ben`", "`Lint`", "`docs / html`", "`@lander retry`",
          "[`pull / test`](https://ci.example/log) failed (mandatory under rule `Core`): `FAILED test_sum`"});
  for (const auto& blocker : verdict().blockers) CHECK((blocker.passes_with_time() || !blocker.next_step.empty()));
}

TEST_CASE_METHOD(GateCase, "the PR itself can be in the way") {
  SECTION("a listed base is allowed") {
    facts.target = "release/3";
    merge().branches = {"release/*"};
    expect(*this, {});
  }
  SECTION("an empty change") {
    facts.changes_nothing = true;
    expect(*this, {Kind::empty_change});
  }
  SECTION("a submodule must be mentioned where people see it") {
    facts.submodules = {"lib"};
    for (const auto* body : {"Bump the Submodule", "Update `lib`."}) {
      facts.pull.body = body;
      expect(*this, {});
    }
    facts.pull.body = "A new library <!-- mention any submodule -->";
    expect(*this, {Kind::submodule});
  }
  SECTION("unreadable rules pass nothing, and failures still show") {
    policy.rules_error = "line 2: no name";
    add(result("docs / html", Outcome::failure));
    expect(*this, {Kind::invalid_rules, Kind::check_failed}, {"line 2: no name"});
  }
  SECTION("no rules pass nothing") {
    policy.rules.clear();
    expect(*this, {Kind::invalid_rules});
  }
  SECTION("a pause holds even a forced merge") {
    policy.settings.mode = BotMode::paused;
    options.mode = MergeMode::force;
    expect(*this, {Kind::paused});
    CHECK(verdict().readiness() == Readiness::waiting);
  }
}

TEST_CASE_METHOD(GateCase, "who can approve") {
  facts.people.teams = {{"acme/core", {"ANA"}}, {"acme/nobody", {}}};
  const auto [entry, approves] = GENERATE(table<std::string, bool>({{"Ana", true},
                                                                    {"ben", false},
                                                                    {"Acme/Core", true},
                                                                    {"acme/nobody", false},
                                                                    {"acme/unread", false},
                                                                    {"role:write", true},
                                                                    {"role:maintain", true},
                                                                    {"role:admin", false},
                                                                    {"role:read", false}}));
  rule().approved_by = {entry};
  expect(*this, approves ? Kinds{} : Kinds{Kind::approval});
}

TEST_CASE_METHOD(GateCase, "approvals are counted") {
  SECTION("never the author's") {
    rule().approved_by = {"otto", "acme/typo"};
    facts.people.teams["acme/typo"] = {};
    facts.opinions = {opinion_of("Otto")};
    expect(*this, {Kind::approval}, {"their own PR", "nobody else", "unreadable team: `acme/typo`"});
  }
  SECTION("up to min_approvals") {
    rule().approved_by = {"ana", "ben"};
    rule().min_approvals = 2;
    facts.opinions.push_back(opinion_of("ANA"));
    expect(*this, {Kind::approval}, {"1 more approval from `ben`."});
    facts.opinions.push_back(opinion_of("ben"));
    expect(*this, {});
  }
  SECTION("a rule with no approvers serves writers only") {
    rule().approved_by = {};
    facts.opinions = {};
    expect(*this, {});
    options.commenter_can_write = false;
    expect(*this, {Kind::approval}, {"write access"});
  }
  SECTION("a revert voids the earlier approvals, unless writers are trusted") {
    facts.reverted_at = gate_now - 1s;
    expect(*this, {});
    facts.reverted_at = gate_now;
    expect(*this, {Kind::approval}, {"reverted"});
    facts.people.roles["otto"] = Role::write;
    expect(*this, {Kind::approval}, {"reverted"});
    merge().keep_approvals = KeepApprovals::writers;
    expect(*this, {});
  }
  SECTION("only approvers and writers can block") {
    facts.opinions.push_back(opinion_of("cleo", ReviewState::changes_requested, ReviewedChange::different));
    expect(*this, {});
    rule().approved_by.emplace_back("cleo");
    expect(*this, {Kind::changes_requested}, {"`cleo`"});
  }
}

TEST_CASE_METHOD(GateCase, "an approval of an earlier head") {
  using Keep = KeepApprovals;
  const auto [keep, author, change, counts] = GENERATE(
      table<Keep, Role, ReviewedChange, bool>({{Keep::same_change, Role::read, ReviewedChange::same, true},
                                               {Keep::same_change, Role::admin, ReviewedChange::different, false},
                                               {Keep::writers, Role::triage, ReviewedChange::different, false},
                                               {Keep::writers, Role::write, ReviewedChange::different, true},
                                               {Keep::all, Role::none, ReviewedChange::different, true}}));
  merge().keep_approvals = keep;
  facts.people.roles["otto"] = author;
  facts.opinions.front().change = change;
  expect(*this, counts ? Kinds{} : Kinds{Kind::approval}, counts ? Strings{} : Strings{"`abcdef0`", "keep_approvals"});
}

TEST_CASE_METHOD(GateCase, "one rule must pass in full") {
  rule().patterns = {"src"};
  policy.rules.push_back({.name = "Docs", .patterns = {"docs"}, .approved_by = {"ben", "acme/writers"}});
  SECTION("two rules do not add up") {
    facts.files.emplace_back("docs/sum.md");
    expect(*this, {Kind::files}, {"`Core` does not cover `docs/sum.md`.", "`ben` or a member of `acme/writers`."});
    SECTION("an approved rule that is too narrow is named beside one that would do") {
      policy.rules.push_back({.name = "Owners", .patterns = {"*"}, .approved_by = {"role:admin"}});
      expect(*this, {Kind::approval}, {"`Owners` needs 1 approval", "`Core` does not cover `docs/sum.md`"});
    }
  }
  SECTION("a rule whose checks run is closer than one whose checks may never start") {
    policy.rules.push_back(rule());
    policy.rules.back().name = "Second";
    rule().mandatory_checks = {"nightly"};
    CHECK(verdict().rule == "Second");
    add(result("pull / test", Outcome::pending));
    expect(*this, {Kind::check_pending});
  }
}

TEST_CASE_METHOD(GateCase, "what the gate waits for") {
  SECTION("checks that are not mandatory, unless told otherwise") {
    add(result("docs / html", Outcome::pending));
    expect(*this, {Kind::check_pending});
    merge().wait_for = WaitFor::mandatory;
    expect(*this, {});
    options.mode = MergeMode::green;
    expect(*this, {Kind::check_pending});
  }
  SECTION("but one that has failed always stops it") {
    merge().wait_for = WaitFor::mandatory;
    add(result("docs / html", Outcome::timed_out));
    expect(*this, {Kind::check_failed}, {"timed out"});
  }
  SECTION("a first check") {
    rule().mandatory_checks = {};
    facts.checks = {};
    expect(*this, {Kind::check_missing});
    merge().allow_no_checks = true;
    expect(*this, {});
  }
  SECTION("the CI that a merge starts, except under force") {
    merge().start_ci = {{"ci/full", "trunk"}};
    expect(*this, {Kind::check_missing}, {"`trunk`", "start_ci"});
    options.mode = MergeMode::force;
    expect(*this, {});
  }
  SECTION("a check from its proper source") {
    policy.settings.ci.sources = {{"pull", ".github/workflows/real.yml"}};
    expect(*this, {Kind::check_missing}, {"real.yml"});
  }
  SECTION("an unfinished run, which is named only while none of its jobs is") {
    merge().wait_for = WaitFor::mandatory;
    add(whole_run("pull", Outcome::pending));
    expect(*this, {Kind::check_pending}, {"1 check: `pull`."});
    add(result("pull / test", Outcome::pending));
    expect(*this, {Kind::check_pending}, {"1 check: `pull / test`."});
  }
  SECTION("no run that has only unstable jobs left, except under -g") {
    add(whole_run("pull", Outcome::pending));
    add(result("pull / gpu", Outcome::pending, FailureClass::unstable));
    expect(*this, {});
    options.mode = MergeMode::green;
    expect(*this, {Kind::check_pending}, {"`pull / gpu`"});
  }
  SECTION("a maintainer's approval of a run") {
    facts.checks = {whole_run("pull", Outcome::action_required)};
    expect(*this, {Kind::workflow_approval}, {"maintainer's approval"});
  }
  SECTION("the run of a job that came first") {
    merge().wait_for = WaitFor::mandatory;
    add(fold_checks({.check_runs = {{.suite_id = 1, .name = "lint", .outcome = Outcome::success}}}, "").at(0));
    expect(*this, {Kind::check_pending});
  }
  SECTION("no result that is too old") {
    merge().max_check_age = 24h;
    facts.checks.front().finished_at = gate_now - 24h;
    expect(*this, {});
    facts.checks.front().finished_at -= 1s;
    expect(*this, {Kind::check_too_old}, {"`pull / build`", "1d"});
  }
}

TEST_CASE_METHOD(GateCase, "each class of failure under each kind of merge") {
  using enum Readiness;
  const auto [found, plain, strict] =
      GENERATE(table<FailureClass, Readiness, Readiness>({{FailureClass::new_failure, blocked, blocked},
                                                          {FailureClass::undiagnosed, waiting, waiting},
                                                          {FailureClass::flaky, ready, blocked},
                                                          {FailureClass::broken_trunk, ready, blocked},
                                                          {FailureClass::unstable, ready, ready}}));
  add(result("pull / test", Outcome::failure, found));
  CHECK(verdict().readiness() == plain);
  CHECK(verdict().tolerated == (plain == ready ? Strings{"pull / test"} : Strings{}));
  options.mode = MergeMode::green;
  CHECK(verdict().readiness() == blocked);
  options.mode = MergeMode::plain;
  rule().ignore_flaky_failures = false;
  CHECK(verdict().readiness() == strict);
}

TEST_CASE_METHOD(GateCase, "tolerance has limits") {
  SECTION("a number") {
    merge().max_unrelated_failures = 1;
    add(result("pull / a", Outcome::failure, FailureClass::flaky));
    add(result("pull / b", Outcome::failure, FailureClass::unstable));
    expect(*this, {});
    add(result("pull / c", Outcome::failure, FailureClass::broken_trunk));
    expect(*this, {Kind::check_failed}, {"2 checks failed", "max_unrelated_failures"});
  }
  SECTION("jobs that were kept from running") {
    const auto [failure, skipped, stops] =
        GENERATE(table<std::string, std::string, bool>({{"pull / mac-build", "pull / test", true},
                                                        {"pull / mac / setup", "pull / mac / test", true},
                                                        {"pull / mac", "pull / mac-test", true},
                                                        {"pull / mac / test (1)", "pull / mac / build-debug", false},
                                                        {"pull / mac / test", "pull / linux / test", false},
                                                        {"pull / test", "pull / deploy", false},
                                                        {"docs / build", "docs / publish", false},
                                                        {"docs / build", "pull / test", false}}));
    add(result(failure, Outcome::failure, GENERATE(FailureClass::broken_trunk, FailureClass::unstable)));
    add(result(skipped, Outcome::skipped));
    expect(*this, stops ? Kinds{Kind::check_failed} : Kinds{});
  }
  SECTION("a mandatory job that never came") {
    rule().mandatory_checks = {"pull / test"};
    add(result("pull / setup", Outcome::failure, FailureClass::flaky));
    expect(*this, {Kind::check_failed, Kind::check_missing}, {"kept mandatory jobs from running"});
  }
  SECTION("a broken workflow file") {
    add(whole_run("docs", Outcome::startup_failure));
    facts.checks.back().failure_class = GENERATE(FailureClass::unstable, FailureClass::undiagnosed);
    expect(*this, {Kind::check_failed}, {"`docs`", "docs.yml"});
    ignore_current();
    expect(*this, {Kind::check_failed});
  }
}

TEST_CASE_METHOD(GateCase, "merge -i ignores what is failing now and no more") {
  rule().mandatory_checks.emplace_back("DCO");
  add(result("DCO", Outcome::success));
  add(result("pull / mac", Outcome::failure));
  add(result("docs / html", Outcome::cancelled));
  add(result("pull / linux", Outcome::pending));
  ignore_current();
  expect(*this, {Kind::check_pending});
  CHECK(verdict().skipped == Strings{"pull / mac", "docs / html"});

  SECTION("not a later failure") { facts.checks.back().outcome = Outcome::failure; }
  SECTION("not a cancelled mandatory check") {
    facts.checks.back().outcome = Outcome::cancelled;
    CHECK(ignorable_failures(facts, policy, true) == options.ignored);
    options.ignored.emplace_back("pull / linux");
  }
  SECTION("not a never_skip check") {
    facts.checks.pop_back();
    facts.checks.at(1) = result("DCO", Outcome::failure, FailureClass::flaky);
    CHECK(ignorable_failures(facts, policy, true) == options.ignored);
    options.ignored.emplace_back("DCO");
  }
  expect(*this, {Kind::check_failed}, {"1 check failed"});
}

TEST_CASE_METHOD(GateCase, "merge -f skips checks, required labels and a freeze") {
  options.mode = MergeMode::force;
  SECTION("and lists them") {
    rule().mandatory_checks.emplace_back("Lint");
    add(result("pull / test", Outcome::failure, FailureClass::flaky));
    add(result("DCO", Outcome::pending));
    policy.settings.labels.required = {{"notes:*", "internal"}};
    facts.freeze = 99;
    expect(*this, {});
    CHECK(verdict().skipped == Strings{"Lint (not started)", "pull / test", "DCO",
                                       "required label (notes:* or internal)", "merge freeze (#99)"});
  }
  SECTION("and needs no checks") {
    facts.checks = {};
    expect(*this, {});
  }
  SECTION("but not review or a blocking label") {
    facts.opinions = {};
    facts.pull.labels = {"do not merge"};
    expect(*this, {Kind::blocking_label, Kind::approval});
  }
  SECTION("nor a mandatory never_skip check") {
    const auto [mandatory, name] =
        GENERATE(table<std::string, std::string>({{"EasyCLA", "EasyCLA"}, {"pull", "pull / licence"}}));
    rule().mandatory_checks = {mandatory};
    merge().never_skip = {name};
    expect(*this, {Kind::check_missing});
    add(result(name, Outcome::pending, FailureClass::unstable));
    expect(*this, {Kind::check_pending});
    facts.checks.back() = result(name, Outcome::failure, FailureClass::undiagnosed);
    expect(*this, {Kind::check_failed}, {"never_skip"});
    facts.checks.back().outcome = Outcome::success;
    expect(*this, {});
  }
}

TEST_CASE_METHOD(GateCase, "a refusal fits in a comment and keeps its last cause") {
  for (int i = 0; i < 500; ++i) {
    add(result("pull / " + std::to_string(i) + std::string(400, 'x'), Outcome::failure));
    facts.checks.back().url += std::string(1900, 'y');
  }
  add(result("slow / @everyone", Outcome::pending));
  expect(*this, {Kind::check_failed, Kind::check_pending}, {"500 checks failed", "more lines", "`slow / @everyone`"});
  CHECK(reply().size() < 33'000);

  const auto many = describe_blockers(std::vector(5000, Blocker{.cause = "A cause."}), "lander");
  CHECK(many.size() < 33'000);
  CHECK_THAT(many, Catch::EndsWith("more causes\n"));
}

TEST_CASE("label groups need one label each") {
  CHECK(missing_label_groups({{"notes:*", "internal"}, {"area:*"}, {}}, {"Notes: gpu"}) ==
        std::vector<Strings>{{"area:*"}});
}

}  // namespace
}  // namespace mergebot
