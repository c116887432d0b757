#include "core/rebase/rebase.hpp"

#include <catch2/catch.hpp>

#include "core/rebase/rebase_messages.hpp"

namespace mergebot {
namespace {

using Catch::Contains;

SharedBranches with_stable() { return {"main", "viable/strict", {"release/*"}}; }

std::vector<BlockerKind> kinds_despite_rebase(const std::vector<BlockerKind>& kinds) {
  Verdict verdict;
  for (const auto kind : kinds) verdict.blockers.push_back({.kind = kind});
  std::vector<BlockerKind> left;
  for (const auto& blocker : blockers_despite_rebase(verdict)) left.push_back(blocker.kind);
  return left;
}

}  // namespace

TEST_CASE("the stable branch is the target only of PRs that go to the default branch") {
  const auto [head, base, target, without_stable] = GENERATE(table<std::string, std::string, std::string, std::string>({
      {"fix", "main", "viable/strict", "main"},
      {"fix", "release/1", "release/1", "release/1"},
      {"second", "first", "first", "first"},
      {"gh/ana/1/head", "gh/ana/1/base", "viable/strict", "main"},
  }));
  const Pull pull{.head_branch = head, .base = base};
  CHECK(default_rebase_target(pull, with_stable()) == target);
  CHECK(default_rebase_target(pull, {.default_branch = "main"}) == without_stable);
}

TEST_CASE("a merge rebases onto the base or its stable branch only") {
  const auto [base, onto, allowed] = GENERATE(table<std::string, std::string, bool>({
      {"main", "main", true},
      {"main", "viable/strict", true},
      {"main", "release/1", false},
      {"main", "Main", false},
      {"release/1", "release/1", true},
      {"release/1", "viable/strict", false},
      {"release/1", "main", false},
  }));
  CAPTURE(base, onto);
  CHECK(objection_to_merge_target(onto, {.base = base}, with_stable()).has_value() == !allowed);
}

TEST_CASE("shared branches are never rewritten") {
  const auto [branch, is_protected, why] = GENERATE(table<std::string, bool, std::string>({
      {"main", false, "default"},
      {"viable/strict", false, "stable"},
      {"release/2", false, "merge.branches"},
      {"fix", true, "protected"},
  }));
  CHECK_THAT(why_never_rewritten(branch, is_protected, with_stable()).value_or(""), Contains(why));
  CHECK_FALSE(why_never_rewritten("fix", false, with_stable()));
}

TEST_CASE("a fork must exist and take maintainers' pushes") {
  CHECK_THAT(why_fork_is_shut({.maintainer_can_modify = true}).value_or(""), Contains("deleted"));
  CHECK_THAT(why_fork_is_shut({.head_repo = "ana/widgets"}).value_or(""), Contains("Allow edits"));
  CHECK_FALSE(why_fork_is_shut({.head_repo = "ana/widgets", .maintainer_can_modify = true}));
}

TEST_CASE("only what a rebase cannot mend stops a merge before it") {
  using enum BlockerKind;
  CHECK(kinds_despite_rebase({check_failed, check_too_old, check_pending, paused, conflict}).empty());
  CHECK(kinds_despite_rebase({conflict, approval, check_failed}) == std::vector{conflict, approval});
  CHECK(kinds_despite_rebase({missing_label, check_missing}) == std::vector{missing_label});
}

TEST_CASE("only ghstack's own line gets the new tree") {
  CHECK(with_ghstack_source_id("On ghstack-source-id: x\n\nghstack-source-id: 12\nMore\n", "ab") ==
        "On ghstack-source-id: x\n\nghstack-source-id: ab\nMore\n");
}

TEST_CASE("commands to paste quote the branch for the shell") {
  const auto text = messages::rebase_refused({{"One.", "Two."}, messages::ByHand::rebase}, "a';$b", "https://x/r", 1);
  CHECK_THAT(text, Contains("- One.\n- Two.") && Contains(R"(git fetch https://x/r.git 'a'\'';$b')"));
}

}  // namespace mergebot
