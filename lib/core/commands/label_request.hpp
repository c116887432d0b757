#pragma once

#include <string>

#include "core/commands/command.hpp"
#include "core/model/people.hpp"
#include "core/model/settings.hpp"

namespace mergebot {

struct LabelDecision {
  Strings add;        // spelled as the repository spells them
  std::string reply;  // Markdown about what was not added; empty if everything was
};

[[nodiscard]] LabelDecision decide_labels(const LabelCommand& command, const Strings& repository_labels, Role role,
                                          const LabelSettings& settings);

}  // namespace mergebot
