#include "forge/refusal.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace mergebot::forge {
namespace {

struct Phrase {
  std::string_view words;  // in lower case
  Cause cause;
};

/// What no bypass cures comes first, and what passes by itself last, so that waiting hides no lasting cause.
constexpr auto refusal_phrases = std::to_array<Phrase>({
    {"push cannot contain secrets", Cause::holds_secret},
    {"github push protection", Cause::holds_secret},
    {"secret detected", Cause::holds_secret},
    {"can not update more than", Cause::too_many_refs},
    {"merging stacked prs", Cause::stacked},
    {"merges are not allowed", Cause::method_disabled},
    {"merge commits are not allowed", Cause::method_disabled},
    {"merge method is not allowed", Cause::method_disabled},
    {"without `workflows` permission", Cause::needs_workflows},
    {"without `workflow` scope", Cause::needs_workflows},
    {"merge conflict", Cause::conflict},
    {"head branch was modified", Cause::head_moved},
    {"through a pull request", Cause::needs_pull_request},
    {"approving review", Cause::needs_review},
    {"code owner review", Cause::needs_review},
    {"require approval from", Cause::needs_review},
    {"review requesting changes", Cause::needs_review},
    {"verified signatures", Cause::needs_signatures},
    {"valid signatures", Cause::needs_signatures},
    {"protected from unverified commit", Cause::needs_signatures},
    {"must not contain merge commits", Cause::needs_linear_history},
    {"conversation must be resolved", Cause::needs_resolved_threads},
    {"comments must be resolved", Cause::needs_resolved_threads},
    {"through the merge queue", Cause::needs_forge_queue},
    {"required status check", Cause::needs_checks},
    {"error: gh006:", Cause::protected_branch},
    {"error: gh013:", Cause::protected_branch},
    {"protected branch hook declined", Cause::protected_branch},
    {"repository rule violations", Cause::protected_branch},
    {"not authorized to push to this branch", Cause::protected_branch},
    {"to protected branch", Cause::protected_branch},
    {"unable to determine if workflow can be created", Cause::workflows_undecided},
    {"merge already in progress", Cause::in_progress},
    {"base branch was modified", Cause::base_moved},
    {"is not mergeable", Cause::not_mergeable},
});

}  // namespace

Causes causes_in(std::string_view words) {
  const std::string text = lower(words);
  Causes causes;
  for (const Phrase& phrase : refusal_phrases) {
    // GitHub heads the refusal of every rule alike, so that heading is a cause only where no rule is named.
    if (phrase.cause == Cause::protected_branch && !causes.empty()) continue;
    if (contains(text, phrase.words) && std::ranges::find(causes, phrase.cause) == causes.end()) {
      causes.push_back(phrase.cause);
    }
  }
  return causes;
}

bool is_protection(Cause cause) { return cause >= Cause::needs_pull_request && cause <= Cause::protected_branch; }

Duration patience_with(Cause cause) {
  switch (cause) {
    case Cause::base_moved:
    case Cause::not_mergeable:
    case Cause::in_progress:
    case Cause::workflows_undecided: return std::chrono::minutes(2);
    // The bot's own check, published a moment before, may not count yet.
    case Cause::needs_checks: return std::chrono::seconds(5);
    case Cause::pull_unknown: return std::chrono::seconds(30);
    default: return Duration::zero();
  }
}

bool Refused::may_pass_after(Duration age) const {
  return std::ranges::any_of(causes_, [age](Cause each) { return age < patience_with(each); });
}

}  // namespace mergebot::forge
