#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

/// Puts other people's text into a comment so that it mentions nobody, links nowhere and breaks no layout.
namespace mergebot::markdown {

/// One inline code span of at most `max_bytes` of text.
[[nodiscard]] std::string code(std::string_view text, std::size_t max_bytes = 300);

/// "`a`, `b` and 3 more".
[[nodiscard]] std::string code_list(const Strings& items, std::size_t most = 10);

/// A fenced block, ending in a newline.
[[nodiscard]] std::string code_block(std::string_view text);

/// `label` is Markdown already. Anything but an http(s) URL gives the label alone.
[[nodiscard]] std::string link(std::string_view label, std::string_view url);

}  // namespace mergebot::markdown
