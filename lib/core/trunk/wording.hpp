#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/trunk/breakage.hpp"

/// What the bot writes about a red default branch. Markdown, except where noted.
namespace mergebot {

/// Plain text.
[[nodiscard]] std::string red_trunk_title(std::string_view branch);
/// Stays the same while further commits fail in the same jobs. At most 60 KB.
[[nodiscard]] std::string red_trunk_report(std::string_view branch, const std::vector<Breakage>& red);
/// One line of plain text, for those who are on call.
[[nodiscard]] std::string red_trunk_notice(std::string_view branch, const std::vector<Breakage>& red);
/// What goes above the last report when the issue is closed.
[[nodiscard]] std::string green_trunk_note(std::string_view branch, const std::vector<Breakage>& fixed);

/// `broken` are of one culprit.
[[nodiscard]] std::string revert_suggestion(std::string_view branch, const std::vector<Breakage>& broken,
                                            std::string_view handle);
/// Plain text.
[[nodiscard]] std::string automatic_revert_reason(const Breakage& breakage);

}  // namespace mergebot
