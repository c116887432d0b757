#pragma once

#include <string>

namespace mergebot::demo {

[[nodiscard]] std::string bold(const std::string& text);
[[nodiscard]] std::string without_hidden_markers(std::string text);
void print_block(const std::string& title, const std::string& text);
void print_line(const std::string& text);

}  // namespace mergebot::demo
