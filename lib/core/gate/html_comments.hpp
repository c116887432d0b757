#pragma once

#include <string>
#include <string_view>

namespace mergebot {

/// Markdown without the comments that its readers do not see, such as a template's instructions. What only looks like
/// a comment, in a fence or a code span, stays. Lines end in LF afterwards.
[[nodiscard]] std::string without_html_comments(std::string_view markdown);

}  // namespace mergebot
