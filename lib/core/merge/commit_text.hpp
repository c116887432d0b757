#pragma once

#include <string>
#include <string_view>

#include "base/text.hpp"

/// Commit messages as git and CI services read them.
namespace mergebot {

struct CommitMessage {
  std::string title;
  std::string body;

  [[nodiscard]] std::string text() const { return title + "\n\n" + body + "\n"; }
};

/// The first line, and the rest.
[[nodiscard]] CommitMessage parse_commit_message(std::string_view text);

struct TrailedBody {
  std::string text;
  Strings trailers;  // the lines of the last paragraph, if it holds nothing else
};
[[nodiscard]] TrailedBody split_off_trailers(std::string_view body);

/// Turns "[skip ci]" and its like, which keep CI from starting, into "(skip ci)".
[[nodiscard]] std::string without_ci_skips(std::string text);
[[nodiscard]] bool skips_ci(const std::string& text);

}  // namespace mergebot
