#include <catch2/catch.hpp>

#include "core/checks/check_names.hpp"
#include "core/rules/path_patterns.hpp"
#include "core/rules/simulation.hpp"
#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

TEST_CASE("patterns cover whole paths and leading directories") {
  const auto [patterns, path, covered] = GENERATE(table<Strings, std::string, bool>({
      {{"*"}, "a/b/c.txt", true},
      {{"*"}, "odd\n\xFF/name", true},
      {{"README.md"}, "README.md", true},
      {{"README.md"}, "README.md.sh", false},
      {{"README.md"}, "README.md\n", false},
      {{"README.md"}, "READMExmd", false},
      {{"README.md"}, "docs/README.md", false},
      {{"docs"}, "docs/a/b.md", true},
      {{"docs"}, "docs2/b.md", false},
      {{"docs"}, "Docs/b.md", false},
      {{"/docs/"}, "docs/b.md", true},
      {{"docs/*"}, "docs/a/b.md", true},
      {{"*.md"}, "docs/a.md", false},
      {{"**.md"}, "docs/a/b.md", true},
      {{"src/**/a.h"}, "src/x/y/a.h", true},
      {{"src/**/a.h"}, "src/a.h", false},
      {{"a?c"}, "aéc", true},
      {{"a?c"}, "a/c", false},
      {{"é+(x)[1]"}, "é+(x)[1]", true},
      {{"-src/secret", "src"}, "src/secret/key", false},
      {{"src", "-src/secret"}, "src/secrets", true},
      {{"*", "-**.yml"}, "ci/\xFF\n.yml", false},
      {{"-docs"}, "src/a", false},
      {{}, "a", false},
      {{""}, "a", false},
      {{"**a**a**a**a**a**a**a**a**b"}, std::string(4000, 'a'), false},
  }));
  CAPTURE(patterns, path);
  CHECK(PathPatterns(patterns).covers(path) == covered);
}

TEST_CASE("a set of patterns sorts many paths") {
  const PathPatterns docs({"docs"});
  const Strings paths{"docs/a", "src/b"};
  CHECK(docs.covers_any(paths));
  CHECK_FALSE(docs.covers_all(paths));
  CHECK(docs.uncovered(paths) == std::vector<std::string_view>{"src/b"});
}

TEST_CASE("a name is present only as whole parts of a check's name") {
  const auto [name, check, whole] = GENERATE(table<std::string, std::string, bool>({
      {"Lint", "Lint", true},
      {"Lint", "Lint / x", true},
      {"Lint", "BC Lint / x", false},
      {"Lint", "BC Lint / Lint", true},
      {"Lint", "Linters / x", false},
      {"a / test", "pull / a / test (cpu, 1)", true},
      {"test (cpu, 1)", "pull / test (cpu, 1)", true},
      {"test (cpu", "pull / test (cpu, 1)", false},
      {"test", "pull / test (a (b), c)", true},
      {"test", "pull / test (a, very long...", true},
      {"cpu", "pull / test (a / cpu / b)", false},
  }));
  CAPTURE(name, check);
  CHECK(selects_check(name, check));
  CHECK(names_check(name, check) == whole);
}

TEST_CASE("required names give one outcome") {
  std::vector checks{result("pull / linux / build", Outcome::success), result("CLA", Outcome::neutral),
                     result("docs / html", Outcome::failure), whole_run("pull", Outcome::pending)};
  CHECK(required_outcome({"CLA", "pull / linux / build"}, checks, {}) == Outcome::success);
  CHECK(required_outcome({"pull"}, checks, {}) == Outcome::pending);
  CHECK(required_outcome({"pull / linux"}, checks, {}) == Outcome::pending);
  CHECK(required_outcome({"absent", "doc"}, checks, {}) == Outcome::failure);

  const CheckSources sources{{"CLA", "app:signer"}};
  CHECK(required_outcome({"CLA"}, checks, sources) == Outcome::pending);
  checks.at(1).app = "signer";
  CHECK(required_outcome({"CLA"}, checks, sources) == Outcome::success);
}

TEST_CASE("each reviewer's last word stands") {
  using enum ReviewState;
  const auto standing = standing_reviews({{1, "ana", changes_requested},
                                          {2, "ben", approved},
                                          {3, "cleo", changes_requested},
                                          {4, "Ana", approved},
                                          {5, "ben", dismissed},
                                          {6, "cleo", commented},
                                          {7, "dan", commented}});
  REQUIRE(standing.size() == 2);
  CHECK(standing[0].id == 3);
  CHECK(standing[1].id == 4);
}

TEST_CASE("only the teams of covering rules are read") {
  const Rules rules{{.patterns = {"*"}, .approved_by = {"ana", "acme/core", "role:write"}},
                    {.patterns = {"docs"}, .approved_by = {"acme/writers"}},
                    {.patterns = {"src"}, .approved_by = {"Acme/Core", "acme/dev"}}};
  CHECK(teams_to_read(rules, {"src/a"}, Coverage::one_rule) == Strings{"acme/core", "acme/dev"});
}

TEST_CASE("a simulation asks the rules alone") {
  const Rules rules{
      {.name = "Docs", .patterns = {"docs"}, .approved_by = {"ana"}, .mandatory_checks = {"html", "DCO"}}};
  Settings settings;
  settings.merge.start_ci = {{"ci/full", "trunk"}};
  settings.ci.sources = {{"DCO", "app:dco"}};
  Simulation pr{.files = {"docs/a.md"},
                .approvers = {"ana"},
                .checks = {{"html", Outcome::success}, {"DCO", Outcome::success}, {"other", Outcome::failure}}};
  const auto answer = [&] {
    const auto found = simulate(pr, rules, settings);
    return std::string(name_of(found.verdict)) + " " + found.rule + found.why;
  };
  CHECK(answer() == "ready Docs");
  pr.checks["html"] = Outcome::cancelled;
  CHECK(answer() == "blocked checks_failed");
  pr.force = true;
  CHECK(answer() == "ready Docs");
  pr.checks.erase("DCO");
  CHECK(answer() == "waiting checks_pending");
  pr.approvers = {"ben"};
  CHECK(answer() == "blocked approval");
  pr.files.emplace_back("src/a.cpp");
  CHECK(answer() == "blocked files");
}

}  // namespace
}  // namespace mergebot
