#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/gate/blocker.hpp"
#include "core/rules/standing.hpp"

/// Puts the gate's findings into words. Other people's text goes into code spans, so that it mentions nobody.
namespace mergebot {

/// Files, approvals, code owners and requests for changes.
[[nodiscard]] std::vector<Blocker> review_blockers(const RuleFindings& findings, const PullFacts& facts,
                                                   const MergeSettings& settings);

[[nodiscard]] std::vector<Blocker> check_blockers(const CheckFindings& findings, std::string_view rule,
                                                  const Settings& settings);

/// A blocker's cause: the sentence, then the items as an indented list.
[[nodiscard]] std::string cause_with_list(std::string_view sentence, const Strings& items);

/// "1 check", "2 checks".
[[nodiscard]] std::string counted_noun(std::size_t count, std::string_view noun);

}  // namespace mergebot
