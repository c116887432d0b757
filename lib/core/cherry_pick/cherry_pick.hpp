#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/commands/command.hpp"
#include "core/revert/landed_change.hpp"

/// What the bot writes about cherry-picks. Replies are Markdown.
namespace mergebot::pick_text {

/// Nothing unless the command's class needs `--fixes` and it has none.
[[nodiscard]] std::optional<std::string> missing_fixes(const CherryPickCommand& command);

/// As `git cherry-pick -x` writes it.
[[nodiscard]] std::string commit_message(std::string_view original, const Sha& picked);

[[nodiscard]] std::string branch_name(int pull, std::string_view onto);
[[nodiscard]] std::string title(const Pull& pull, std::string_view onto);
[[nodiscard]] std::string description(const CherryPickCommand& command, const Pull& pull, const LandedChange& change,
                                      std::string_view requester, std::string_view link);
[[nodiscard]] std::string by_hand(int pull, std::string_view onto, const LandedChange& change);

}  // namespace mergebot::pick_text
