#include "demo/printing.hpp"

#include <unistd.h>

#include <iostream>

#include "base/text.hpp"

namespace mergebot::demo {

std::string bold(const std::string& text) { return isatty(STDOUT_FILENO) ? "\033[1m" + text + "\033[0m" : text; }

std::string without_hidden_markers(std::string text) {
  for (auto start = text.find("<!--"); start != std::string::npos; start = text.find("<!--", start)) {
    const auto end = text.find("-->", start);
    if (end == std::string::npos) break;
    text.erase(start, end + 3 - start);
  }
  return text;
}

void print_block(const std::string& title, const std::string& text) {
  std::cout << bold(title) << '\n';
  for (const auto line : split_lines(trim(text))) std::cout << "  | " << line << '\n';
  std::cout << std::endl;
}

void print_line(const std::string& text) { std::cout << "* " << text << '\n' << std::endl; }

}  // namespace mergebot::demo
