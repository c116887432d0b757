#pragma once

#include <string>
#include <string_view>

#include "core/rebase/rebase.hpp"

/// What the bot says about rebases, in Markdown.
namespace mergebot::messages {

/// Which commands do by hand what the bot would not.
enum class ByHand { nothing, rebase, merge, plain_stack, ghstack };

struct RebaseRefusal {
  Strings causes;  // Markdown sentences
  ByHand by_hand = ByHand::nothing;
};

[[nodiscard]] std::string rebase_refused(const RebaseRefusal& refusal, const std::string& onto,
                                         std::string_view repository_url, int pull);
[[nodiscard]] std::string rebase_failed(std::string_view why);
[[nodiscard]] std::string rebase_not_needed(const std::string& onto, const std::string& base, std::string_view handle);

/// For the PR whose head `move` is. `pull_url` is that of the PR on which the rebase was asked for.
[[nodiscard]] std::string rebased(const Rebase& rebase, const BranchMove& move, std::string_view pull_url);

}  // namespace mergebot::messages
