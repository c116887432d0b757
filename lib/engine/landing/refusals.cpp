#include "engine/landing/refusals.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"

namespace mergebot::engine {
namespace {

std::string bypass_to_grant(const std::string& branch, const std::string& bot) {
  return fmt::format(
      "add {0} to the bypass list of each ruleset on {1} or, in its branch protection rule, to \"Allow "
      "specified actors to bypass required pull requests\"",
      markdown::code(bot), markdown::code(branch));
}

std::string advice_on_push(git::PushStatus status, const std::string& branch, const std::string& bot) {
  switch (status) {
    case git::PushStatus::protected_branch:
      return fmt::format("The branch is protected. An admin can {}.", bypass_to_grant(branch, bot));
    case git::PushStatus::needs_workflows:
      return "This changes a workflow file. An admin can give the bot the permission \"Workflows: write\".";
    default:
      return fmt::format("An admin can check that {} may write to the repository's contents.", markdown::code(bot));
  }
}

}  // namespace

std::string push_refusal(const git::PushResult& result, const std::string& branch, const std::string& bot) {
  return fmt::format("GitHub refused the push to {}: {}\n\n{}", markdown::code(branch),
                     markdown::code(result.reason, 1000), advice_on_push(result.status, branch, bot));
}

std::string merge_refusal(const forge::Refused& refusal, const std::string& branch, const std::string& bot) {
  return fmt::format(
      "GitHub refused to merge into {}: {}\n\nIf branch protection is the cause, an admin can {}. If the "
      "repository does not allow this kind of merge, an admin can change `merge.method`.",
      markdown::code(branch), markdown::code(refusal.what(), 1000), bypass_to_grant(branch, bot));
}

}  // namespace mergebot::engine
