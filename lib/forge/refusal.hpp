#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/time.hpp"

/// The one place that tells why a forge said no, over its API or to a push, and whether that passes by itself.
namespace mergebot::forge {

enum class Cause {
  other,
  not_found,     // it is gone, never was, or is hidden from the bot
  pull_unknown,  // comes after not_found: a PR or issue can be that for some seconds after its webhook
  not_allowed,   // the bot lacks a right, which the message names
  unsupported,   // this forge cannot do it
  head_moved,
  base_moved,
  not_mergeable,  // which the forge also says while it is still working that out
  conflict,
  in_progress,          // an earlier request to merge is still at work
  method_disabled,      // the repository does not allow this kind of merge
  stacked,              // the PR is in one of the forge's own stacks
  needs_workflows,      // the permission to change workflow files
  workflows_undecided,  // the forge ran out of time to see whether that permission is needed
  holds_secret,
  too_many_refs,
  // Of branch protection and rulesets:
  needs_pull_request,
  needs_review,
  needs_checks,
  needs_signatures,
  needs_linear_history,
  needs_resolved_threads,
  needs_forge_queue,
  protected_branch,  // by a rule that is none of those
};
using Causes = std::vector<Cause>;

/// All that a forge's words name, the most telling first. For adapters and git, so that the engine reads no words.
[[nodiscard]] Causes causes_in(std::string_view words);
[[nodiscard]] bool is_protection(Cause cause);
/// How long to wait for a refusal to pass by itself. Zero if only people can mend it.
[[nodiscard]] Duration patience_with(Cause cause);

/// The forge understood the request and said no. The message is for people.
class Refused : public std::runtime_error {
 public:
  Refused(Cause cause, const std::string& message) : Refused(Causes{cause}, message) {}
  Refused(Causes causes, const std::string& message) : std::runtime_error(message), causes_(std::move(causes)) {}

  [[nodiscard]] Cause cause() const { return causes_.empty() ? Cause::other : causes_.front(); }
  /// Whether work that began `age` ago should try again.
  [[nodiscard]] bool may_pass_after(Duration age) const;
  [[nodiscard]] const Causes& causes() const { return causes_; }

 private:
  Causes causes_;
};

}  // namespace mergebot::forge
