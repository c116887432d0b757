#pragma once

#include <optional>
#include <string>

#include "base/time.hpp"
#include "core/commands/command.hpp"

/// Which commands are too late, and which cannot wait.
namespace mergebot {

/// A comment or review, when the bot gets to it.
struct FoundRemark {
  std::string url;
  bool is_review = false;
  bool edited = false;
  Duration age{};
};

/// Markdown; nothing if its commands may run.
[[nodiscard]] std::optional<std::string> why_say_it_again(const FoundRemark& remark, Duration max_age);

/// These mend a broken branch or stop a landing, so they may draw on the part of the rate limit that is kept for
/// landings.
[[nodiscard]] bool cannot_wait(const Command& command);

}  // namespace mergebot
