#include "core/revert/landed_change.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "base/markdown.hpp"
#include "core/merge/commit_text.hpp"

namespace mergebot {

std::string LandedChange::git_arguments() const {
  if (commits.size() > 1) return fmt::format("{}..{}", before, commits.back());
  return (is_merge ? "-m 1 " : "") + commits.back();
}

std::string inert_line(std::string_view text, std::size_t max_bytes) {
  static const RE2 closing(
      R"((?i)\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)\b[\s\pZ:]*((?:[\w.-]+/[\w.-]+)?#\d|GH-\d|https?://))");
  auto line = shorten(trim(one_line(text)), max_bytes);
  RE2::GlobalReplace(&line, closing, R"(\1 ref \2)");
  return without_ci_skips(std::move(line));
}

std::string steps_by_hand(std::string_view base, std::string_view new_branch, const Strings& commands) {
  return markdown::code_block(fmt::format("git fetch origin\ngit switch --no-track -c {} {}\n{}",
                                          shell_word(std::string(new_branch)),
                                          shell_word(fmt::format("origin/{}", base)), join(commands, "\n")));
}

}  // namespace mergebot
