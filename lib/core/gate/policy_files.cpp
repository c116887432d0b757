#include "core/gate/policy_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "core/rules/approvals.hpp"

namespace mergebot {
namespace {

constexpr std::size_t longest_file_error = 1000;

/// Of this very change, whatever `keep_approvals` says: the file may have been added since.
bool an_admin_approves(const PullFacts& facts, const MergeSettings& settings) {
  return std::ranges::any_of(facts.opinions, [&](const Opinion& opinion) {
    return opinion.review.state == ReviewState::approved &&
           (opinion.change == ReviewedChange::current || opinion.change == ReviewedChange::same) &&
           facts.people.role_of(opinion.review.reviewer) >= Role::admin && !flaw_in(opinion, facts, settings);
  });
}

}  // namespace

std::vector<Blocker> policy_file_blockers(const PullFacts& facts, const Policy& policy) {
  std::vector<Blocker> blockers;
  const auto& change = facts.policy_change;
  const auto refuse_invalid = [&](std::string_view kind, const std::string& error) {
    if (error.empty()) return;
    blockers.push_back(
        {BlockerKind::invalid_rules,
         fmt::format("The PR would make the {} file invalid: {}.", kind, markdown::code(error, longest_file_error)),
         fmt::format("Correct the file and push; `mergebot {} check` tests it.", kind)});
  };
  refuse_invalid("rules", change.rules_error);
  refuse_invalid("settings", change.settings_error);
  if (!policy.settings_error.empty() && !change.mends_settings) {
    blockers.push_back(
        {BlockerKind::invalid_rules,
         fmt::format("The settings cannot be read: {}.", markdown::code(policy.settings_error, longest_file_error)),
         "Land a PR that corrects them, or ask an admin to store new ones with `mergebot settings set`."});
  }
  if (!change.guarded.empty() && !an_admin_approves(facts, policy.settings.merge)) {
    blockers.push_back(
        {BlockerKind::approval,
         fmt::format("The PR changes {}, which needs an admin's approval.", markdown::code_list(change.guarded)),
         "Ask an admin of this repository who did not write the change to approve it as it is now."});
  }
  return blockers;
}

}  // namespace mergebot
