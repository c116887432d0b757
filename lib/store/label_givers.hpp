#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/pull.hpp"
#include "store/db.hpp"

/// Labels that act as commands.
namespace mergebot::store {

/// The bot is about to add the label for this person. Also forgets those of a year ago.
void note_label_giver(Db& db, RepoId repo, int number, std::string_view label, std::string_view login, Instant now);
[[nodiscard]] std::optional<std::string> label_giver(Db& db, RepoId repo, int number, std::string_view label,
                                                     Instant since);

/// False if this adding of a backport label has been acted on already.
[[nodiscard]] bool take_backport(Db& db, RepoId repo, const Sha& landed_commit, std::string_view branch,
                                 Instant labelled_at);

}  // namespace mergebot::store
