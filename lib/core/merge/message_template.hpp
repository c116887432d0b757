#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/merge/commit_text.hpp"

/// `merge.message`: a Mustache template for the body of a landed commit.
namespace mergebot {

struct MessageValues {
  int number = 0;
  std::string title;
  std::string description;
  std::string url;
  std::string author;
  std::string branch;
  std::string base;
  Strings approvers;
  Strings labels;
  std::vector<CommitMessage> commits;
};

/// Why `text` cannot be used, if it cannot: its size, its syntax, or a name that has no value.
[[nodiscard]] std::optional<std::string> message_template_error(std::string_view text);

/// For a template without an error. Nothing is escaped, and values are never read as templates.
[[nodiscard]] std::string fill_message_template(const std::string& text, const MessageValues& values);

}  // namespace mergebot
