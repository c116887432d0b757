#include "core/labels/reminder.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"
#include "core/gate/label_requirements.hpp"

namespace mergebot {

std::optional<std::string> label_reminder(const Pull& pull, const LabelSettings& settings, std::string_view handle) {
  auto groups = settings.required;
  groups.insert(groups.end(), settings.expected.begin(), settings.expected.end());
  Strings lines;
  for (const auto& group : missing_label_groups(groups, pull.labels)) {
    const auto line = fmt::format("- {}{}", group.size() == 1 ? "" : "one of ", markdown::code_list(group, 30));
    if (!includes(lines, line)) lines.push_back(line);
  }
  if (lines.empty()) return std::nullopt;
  return fmt::format(
      "@{}, this PR has landed but still lacks labels that the repository asks for:\n\n{}\n\n"
      "Please add what fits, for example with `@{} label \"NAME\"`.",
      pull.author, join(lines, "\n"), handle);
}

}  // namespace mergebot
