#pragma once

#include <optional>
#include <string>

#include "core/commands/rights.hpp"
#include "core/model/timeline.hpp"
#include "engine/repo/repo.hpp"
#include "store/remarks.hpp"

/// Who may do what, whether by a command or by a label.
namespace mergebot::engine {

/// Nothing if `person`, whose role is known, may give the command on what `author` opened. Fills in the rest of
/// `person`.
[[nodiscard]] std::optional<std::string> rights_lacking(const Repo& repo, forge::Members& members, Commenter& person,
                                                        const std::string& author, const Command& command);

struct LabelGiver {
  std::string login;  // the person, also if the bot added it for them
  PullEvent event;
  store::Remark asked_in;  // when they asked for it, and on which commit; a command may have waited for the bot
};

/// Who last added the label. Nothing if that is unknown, or if the bot did it of its own accord.
[[nodiscard]] std::optional<LabelGiver> giver_of_label(const Repo& repo, const Timeline& timeline, int number,
                                                       const std::string& label);

}  // namespace mergebot::engine
