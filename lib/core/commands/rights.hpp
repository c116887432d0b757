#pragma once

#include <optional>
#include <string>

#include "core/commands/command.hpp"
#include "core/model/people.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

struct Commenter {
  std::string login;
  Role role = Role::none;
  bool is_author = false;
  bool has_landed_before = false;
  Strings teams;  // those of teams_asked_about() that hold this person
};

/// The "org/team" entries among the rights that `command` needs, or may turn out to need.
[[nodiscard]] Strings teams_asked_about(const Command& command, const Permissions& permissions);

[[nodiscard]] bool holds_right(const Strings& holders, const Commenter& commenter);

/// Nothing if the command may run. Otherwise Markdown that names each missing right and who has it.
[[nodiscard]] std::optional<std::string> missing_rights(const Command& command, const Commenter& commenter,
                                                        const Permissions& permissions);

}  // namespace mergebot
