#include "core/commands/rights.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/markdown.hpp"
#include "core/commands/grammar.hpp"
#include "core/commands/holders.hpp"
#include "core/commands/parser.hpp"

namespace mergebot {
namespace command_syntax {
namespace {

constexpr std::size_t most_holders_shown = 20;

bool names_team(std::string_view entry) { return contains(entry, "/"); }

bool grants(const std::string& entry, const Commenter& commenter) {
  if (entry == "anyone") return true;
  if (entry == "author") return commenter.is_author;
  if (entry == "returning_author") return commenter.is_author && commenter.has_landed_before;
  if (names_team(entry)) return includes_ignoring_case(commenter.teams, entry);
  if (entry.starts_with('@')) return equals_ignoring_case(entry.substr(1), commenter.login);
  const auto role = role_named(entry);
  return role && commenter.role >= *role;
}

std::string describe_holder(const std::string& entry) {
  if (entry == "anyone") return entry;
  if (entry == "author") return "the author";
  if (entry == "returning_author") return "an author who has landed a PR here before";
  if (role_named(entry)) return fmt::format("anyone with {} access", entry);
  return (names_team(entry) ? "members of " : "") + markdown::code(entry);
}

}  // namespace

std::string describe_holders(const Strings& entries) {
  if (entries.empty()) return "nobody";
  Strings parts;
  for (const auto& entry : entries) {
    if (parts.size() < most_holders_shown) parts.push_back(describe_holder(entry));
  }
  if (entries.size() > parts.size()) parts.push_back(fmt::format("{} more", entries.size() - parts.size()));
  const auto last = parts.back();
  parts.pop_back();
  return parts.empty() ? last : join(parts, ", ") + " or " + last;
}

}  // namespace command_syntax

Strings teams_asked_about(const Command& command, const Permissions& permissions) {
  Strings teams;
  for (const auto& right : command_syntax::rights_needed(command)) {
    for (const auto& entry : permissions.*right.holders) {
      if (command_syntax::names_team(entry) && !includes_ignoring_case(teams, entry)) teams.push_back(entry);
    }
  }
  const auto* merge = std::get_if<MergeCommand>(&command);
  if (merge == nullptr || merge->mode != MergeMode::ignore_current) return teams;
  for (const auto& entry : permissions.ignore_mandatory) {
    if (command_syntax::names_team(entry) && !includes_ignoring_case(teams, entry)) teams.push_back(entry);
  }
  return teams;
}

bool holds_right(const Strings& holders, const Commenter& commenter) {
  return std::ranges::any_of(holders, [&](const auto& entry) { return command_syntax::grants(entry, commenter); });
}

std::optional<std::string> missing_rights(const Command& command, const Commenter& commenter,
                                          const Permissions& permissions) {
  std::string missing;
  bool held_by_nobody = false;
  for (const auto& right : command_syntax::rights_needed(command)) {
    const auto& entries = permissions.*right.holders;
    if (holds_right(entries, commenter)) continue;
    missing +=
        fmt::format("- The `{}` permission is given to {}.\n", right.key, command_syntax::describe_holders(entries));
    held_by_nobody = held_by_nobody || entries.empty();
  }
  if (missing.empty()) return std::nullopt;
  return fmt::format("{} does not have permission for this `{}` command.\n\n{}\n{}", markdown::code(commenter.login),
                     name_of(command), missing,
                     held_by_nobody ? "An admin can change `permissions` in this repository's settings."
                                    : "Ask someone who has it to give the command.");
}

}  // namespace mergebot
