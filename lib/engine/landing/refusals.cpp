#include "engine/landing/refusals.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"

namespace mergebot::engine {
namespace {

using forge::Cause;

std::string bypass_to_grant(const Repo& repo) {
  return replace_all(repo.site().bypass, "BOT", markdown::code(repo.bot().login));
}

/// Empty where the forge's own words are all that we know.
std::string advice_on(Cause cause, const Repo& repo) {
  switch (cause) {
    case Cause::needs_pull_request:
    case Cause::needs_review:
    case Cause::protected_branch:
      return fmt::format("The branch is protected. An admin can {}.", bypass_to_grant(repo));
    case Cause::needs_checks:
      return "The branch's required status checks have not passed on the commit that would land, and leave to skip "
             "pull requests does not lift them. Have them pass, or an admin can set `merge.method: squash` or require "
             "them in a rule that the bot may bypass.";
    case Cause::needs_signatures:
      return "The branch takes only verified commits. The bot's operator can set `MERGEBOT_SIGNING_KEY_FILE` and "
             "`MERGEBOT_COMMITTER` to a signing key and the account that owns it.";
    case Cause::needs_linear_history: return "The branch takes no merge commits. An admin can change `merge.method`.";
    case Cause::needs_resolved_threads: return "Resolve the PR's open conversations.";
    case Cause::needs_forge_queue:
      return fmt::format("The branch requires GitHub's own merge queue. An admin can turn that off, or {}.",
                         bypass_to_grant(repo));
    case Cause::method_disabled:
      return "The repository does not allow this kind of merge. An admin can allow it, or change `merge.method`.";
    case Cause::needs_workflows:
      return "This changes a workflow file. An admin can give the bot the permission \"Workflows: write\".";
    case Cause::workflows_undecided:
      return "Each try ran out of time while GitHub looked for changes to workflows. Ask again or, if it keeps "
             "happening, an admin can give the bot the permission \"Workflows: write\".";
    case Cause::holds_secret:
      return "A commit holds what looks like a secret, which no bypass lets through. Revoke the secret and take it "
             "out of the commits.";
    case Cause::too_many_refs:
      return "These branches have to move together. An admin can raise the repository's limit on the branches and "
             "tags that one push updates.";
    case Cause::conflict: return "The PR conflicts with its base. Rebase it, or merge the base into it.";
    case Cause::stacked:
      return "The PR is in one of GitHub's own stacks, which land from the lowest PR up and bypass no rule.";
    case Cause::head_moved:
    case Cause::base_moved:
    case Cause::not_mergeable:
    case Cause::in_progress: return "This usually passes, so ask again.";
    case Cause::not_found:
    case Cause::not_allowed:
      return fmt::format("An admin can check that {} may write to the repository's contents.",
                         markdown::code(repo.bot().login));
    default: return {};
  }
}

}  // namespace

std::string advice_on(const forge::Causes& causes, const Repo& repo) {
  Strings advice;
  for (const Cause cause : causes) {
    if (auto text = advice_on(cause, repo); !text.empty() && !includes(advice, text)) advice.push_back(std::move(text));
  }
  return advice.empty() ? "An admin can look for the cause in the branch's rules and the bot's rights."
                        : join(advice, " ");
}

std::string push_refusal(const git::PushResult& result, const std::string& branch, const Repo& repo) {
  return fmt::format("The push to {} was refused: {}\n\n{}", markdown::code(branch),
                     markdown::code(result.reason, 1000), advice_on(result.causes, repo));
}

std::string merge_refusal(const forge::Refused& refusal, const std::string& branch, const Repo& repo) {
  return fmt::format("The merge into {} was refused: {}\n\n{}", markdown::code(branch),
                     markdown::code(refusal.what(), 1000), advice_on(refusal.causes(), repo));
}

}  // namespace mergebot::engine
