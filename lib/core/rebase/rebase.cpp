#include "core/rebase/rebase.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "base/wildcard.hpp"
#include "core/merge/stack.hpp"

namespace mergebot {

std::string real_base(const Pull& pull, const SharedBranches& shared) {
  return ghstack_orig_branch(pull) ? shared.default_branch : pull.base;
}

std::string default_rebase_target(const Pull& pull, const SharedBranches& shared) {
  const auto base = real_base(pull, shared);
  return base == shared.default_branch ? shared.stable.value_or(base) : base;
}

std::optional<Blocker> objection_to_merge_target(const std::string& onto, const Pull& pull,
                                                 const SharedBranches& shared) {
  const auto base = real_base(pull, shared);
  const auto usual = default_rebase_target(pull, shared);
  if (onto == base || onto == usual) return std::nullopt;
  const auto or_stable = usual == base ? "" : fmt::format(" or the stable branch {}", markdown::code(usual));
  return Blocker{BlockerKind::base_not_allowed,
                 fmt::format("`merge -r` can rebase this PR onto its base {}{}, but not onto the branch {}.",
                             markdown::code(base), or_stable, markdown::code(onto)),
                 "Leave out the branch, or run `@bot rebase -b BRANCH` and look at the result first."};
}

std::optional<std::string> why_never_rewritten(const std::string& branch, bool is_protected,
                                               const SharedBranches& shared) {
  const auto because = [&](std::string_view what) {
    return fmt::format("{} is {}, which the bot never rewrites.", markdown::code(branch), what);
  };
  if (branch == shared.default_branch) return because("the default branch");
  if (branch == shared.stable) return because("the stable branch");
  if (is_protected) return because("a protected branch");
  if (matches_any(shared.merge_branches, branch)) return because("a branch that PRs land on (`merge.branches`)");
  return std::nullopt;
}

std::optional<std::string> why_fork_is_shut(const Pull& pull) {
  if (pull.head_repo.empty()) {
    return "The fork that this PR came from has been deleted. Its commits can go into a new PR.";
  }
  if (pull.maintainer_can_modify) return std::nullopt;
  return "The fork takes no pushes from maintainers. The author can tick \"Allow edits by maintainers\" on this PR, "
         "unless the fork belongs to an organization.";
}

std::vector<Blocker> blockers_despite_rebase(const Verdict& verdict) {
  auto blockers = verdict.blockers;
  std::erase_if(blockers, [](const Blocker& each) {
    return each.passes_with_time() || each.kind == BlockerKind::check_failed || each.kind == BlockerKind::check_too_old;
  });
  // Commits that conflict together may apply one by one, when the first of them have landed already.
  const auto is_conflict = [](const Blocker& each) { return each.kind == BlockerKind::conflict; };
  if (std::ranges::all_of(blockers, is_conflict)) blockers.clear();
  return blockers;
}

bool is_ghstack_branch(std::string_view branch) {
  static const RE2 of_ghstack(R"(gh/[^/]+/\d+/(?:base|head|orig))");
  return RE2::FullMatch(branch, of_ghstack);
}

std::string with_ghstack_source_id(std::string_view message, const Sha& tree) {
  static const RE2 source_id(R"((?m)^ghstack-source-id: *\S+)");
  std::string text(message);
  RE2::GlobalReplace(&text, source_id, "ghstack-source-id: " + tree);
  return text;
}

}  // namespace mergebot
