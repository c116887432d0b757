#include <catch2/catch.hpp>

#include "core/rules/code_owners.hpp"
#include "core/rules/simulation.hpp"
#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

std::string owners_in(const std::string& text, const std::string& path, OwnersDialect dialect = OwnersDialect::github) {
  const auto ownership = owners_of({path}, text, dialect);
  return ownership.groups.empty() ? ownership.error : join(ownership.groups.front().owners, " ");
}

struct TwoTeams : GateCase {
  TwoTeams() {
    merge().coverage = Coverage::per_path;
    policy.rules = {{.name = "Web", .patterns = {"web"}, .approved_by = {"ana"}, .mandatory_checks = {"pull"}},
                    {.name = "Pay", .patterns = {"pay"}, .approved_by = {"acme/pay"}, .mandatory_checks = {"ledger"}},
                    {.name = "Idle", .patterns = {"idle"}, .approved_by = {"ana"}, .mandatory_checks = {"never"}}};
    facts.files = {"pay/a.py", "web/a.js"};
    facts.people.teams["acme/pay"] = {"ben"};
  }
};

TEST_CASE_METHOD(TwoTeams, "path by path, each part needs its approval and its checks") {
  expect(*this, {Kind::approval, Kind::check_missing},
         {"`pay/a.py`: rule `Pay` needs 1 approval from a member of `acme/pay`.", "`ledger`"});
  CHECK_THAT(reply(), !Catch::Contains("does not count") && !Catch::Contains("web/a.js"));
  facts.opinions.push_back(opinion_of("ben"));
  add(result("ledger", Outcome::success));
  expect(*this, {});
  CHECK(verdict().rule == "Web + Pay");
  CHECK(verdict().approvers == Strings{"ana", "ben"});

  SECTION("a path that no rule covers") {
    facts.files.emplace_back("stray.txt");
    expect(*this, {Kind::files}, {"No rule covers `stray.txt`."});
  }
  SECTION("one strict rule makes the whole strict") {
    add(result("docs / html", Outcome::failure, FailureClass::flaky));
    expect(*this, {});
    policy.rules[1].ignore_flaky_failures = false;
    expect(*this, {Kind::check_failed});
  }
  SECTION("a rule that passes goes before one that lacks a check") {
    policy.rules.insert(policy.rules.begin(),
                        {.name = "All", .patterns = {"*"}, .approved_by = {"ana"}, .mandatory_checks = {"slow"}});
    expect(*this, {});
  }
  SECTION("under one_rule nobody is told that their approval is worthless") {
    merge().coverage = Coverage::one_rule;
    expect(*this, {Kind::files}, {"per_path"});
    CHECK_THAT(reply(), !Catch::Contains("does not count"));
  }
}

TEST_CASE_METHOD(TwoTeams, "teams and simulations follow the coverage") {
  CHECK(teams_to_read(policy.rules, facts.files, Coverage::one_rule).empty());
  CHECK(teams_to_read(policy.rules, facts.files, Coverage::per_path) == Strings{"acme/pay"});
  Simulation made_up{
      .files = facts.files, .approvers = {"ana"}, .people = facts.people, .checks = {{"pull", Outcome::success}}};
  CHECK(simulate(made_up, policy.rules, policy.settings).why == "approval");
  made_up.approvers.emplace_back("ben");
  CHECK(simulate(made_up, policy.rules, policy.settings).why == "checks_pending");
  made_up.checks["ledger"] = Outcome::success;
  CHECK(simulate(made_up, policy.rules, policy.settings).rule == "Web + Pay");
}

TEST_CASE_METHOD(GateCase, "each owned path needs one of its owners") {
  facts.files = {"free.txt", "src/sum.cpp", "pay/a.py"};
  facts.ownership = owners_of(facts.files, "/src/ @ana @zoe\n/pay/ cleo@example.com", OwnersDialect::github);
  expect(*this, {});
  merge().code_owners = true;
  expect(*this, {Kind::approval}, {"`pay/a.py`: needs 1 approval from `cleo@example.com`."});
  facts.opinions.push_back(opinion_of("cleo"));
  facts.people.teams["cleo@example.com"] = {};
  expect(*this, {Kind::approval}, {"no account is known"});
  facts.people.teams["cleo@example.com"] = {"cleo"};
  expect(*this, {Kind::approval}, {"needs write access"});
  facts.people.roles["cleo"] = Role::write;
  expect(*this, {});
  CHECK(verdict().approvers == Strings{"ana", "cleo"});
  facts.changers.logins = {"cleo"};
  expect(*this, {Kind::approval}, {"their own work"});
  facts.ownership = {.file = "CODEOWNERS", .error = "too large"};
  expect(*this, {Kind::invalid_rules}, {"`CODEOWNERS`", "too large"});
}

TEST_CASE("GitHub's patterns for code owners") {
  const auto [pattern, path, owned] = GENERATE(table<std::string, std::string, bool>({
      {"*", "a/b/c", true},
      {"*", "odd\n\xFF", true},
      {"*.js", "a/b.js", true},
      {"*.js", "a/b.jsx", false},
      {"*.js", "a/b.JS", false},
      {"Makefile", "a/Makefile", true},
      {"Makefile", "a/GNUMakefile", false},
      {"apps/", "x/apps/y/z", true},
      {"apps/", "x/apps", false},
      {"/docs/", "docs/a/b.md", true},
      {"/docs/", "x/docs/b.md", false},
      {"build/logs", "x/build/logs/a", false},
      {"docs/*", "docs/a.md", true},
      {"docs/*", "docs/a/b.md", false},
      {"docs/**", "docs/a/b.md", true},
      {"docs/**", "docs", false},
      {"**/logs", "logs/a", true},
      {"**/logs", "x/y/logs/a", true},
      {"a/**/b", "a/b", true},
      {"a/**/b", "a/x/y/b/c", true},
      {"a?c", "aéc", true},
      {"a?c", "a/c", false},
      {"/Élan/", "Élan/a", true},
      {"my\\ notes/", "my notes/a", true},
      {"/c#/", "c#/a.cs", true},
      {"/app/\\[id\\]/", "app/[id]/a", true},
      {"*.[ch]", "a.c", false},
      {"!a", "b", false},
      {"\\#a", "#a", false},
  }));
  CAPTURE(pattern, path);
  CHECK(owners_in(pattern + " @ana", path) == (owned ? "ana" : ""));
}

TEST_CASE("on GitHub the last valid line that matches wins") {
  const std::string text =
      "\xEF\xBB\xBF* @all\r\n\r\n# Remark\r\n  /apps/\t@ana @acme/web ben@example.com # "
      "why\r\n/apps/free\r\n/apps/typo ana\r\n";
  CHECK(owners_in(text, "README") == "all");
  CHECK(owners_in(text, "apps/a") == "ana acme/web ben@example.com");
  CHECK(owners_in(text, "apps/free/a").empty());
  CHECK(owners_in(text, "apps/typo") == "ana acme/web ben@example.com");
  CHECK(owners_in("", "a").empty());
  CHECK_THAT(owners_in(std::string("*\0 \0", 4), "a"), Catch::Contains("UTF-8"));
  CHECK_THAT(owners_in(join(Strings(most_lines_of_owners + 1, "a @b"), "\n"), "a"), Catch::Contains("20000"));
}

TEST_CASE("on Gitea every expression that matches adds its owners") {
  const std::string text = R"(.*\\.go @ana # Go
!web/.* @acme/core
docs/(aws|gcp)/[^/]* ben
a\ b\#c @cleo
broken( @dan
)";
  const auto owners = [&](const std::string& path) { return owners_in(text, path, OwnersDialect::gitea); };
  CHECK(owners("cmd/main.go") == "acme/core ana");
  CHECK(owners("web/main.go") == "ana");
  CHECK(owners("web/cargo").empty());
  CHECK(owners("docs/gcp/a") == "acme/core ben");
  CHECK(owners("a b#c") == "acme/core cleo");
}

TEST_CASE("among many lines, each path finds its own") {
  std::string text;
  Strings paths;
  for (int team = 0; team < 120; ++team) {
    const auto name = std::to_string(team);
    text.append("/Part").append(name).append("/ @team").append(name).append("\n");
    paths.push_back(join({"Part", name, "/Part1/a"}, ""));
  }
  const auto groups = owners_of(paths, text, OwnersDialect::github).groups;
  REQUIRE(groups.size() == paths.size());
  for (const auto& group : groups) CHECK(group.paths == Strings{"Part" + group.owners.at(0).substr(4) + "/Part1/a"});
}

}  // namespace
}  // namespace mergebot
