#include "core/commands/timing.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"

namespace mergebot {

std::optional<std::string> why_say_it_again(const FoundRemark& remark, Duration max_age) {
  const auto your_comment = markdown::link("your comment", remark.url);
  if (remark.edited) {
    return fmt::format(
        "Nothing was run: {} had been {} by the time the bot saw it, so it may not say what you want. "
        "Please say it again in a new comment.",
        your_comment, remark.is_review ? "edited or dismissed" : "edited");
  }
  if (remark.age <= max_age) return std::nullopt;
  return fmt::format(
      "Nothing was run: {} was more than {} old when the bot got to it. If you still want it, please say "
      "it again in a new comment.",
      your_comment, format_duration(max_age));
}

bool cannot_wait(const Command& command) {
  const auto* merge = std::get_if<MergeCommand>(&command);
  return std::holds_alternative<RevertCommand>(command) || std::holds_alternative<CancelCommand>(command) ||
         (merge != nullptr && merge->mode == MergeMode::force);
}

}  // namespace mergebot
