#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/model/pull.hpp"
#include "store/db.hpp"
#include "store/remarks.hpp"

/// Labels that act as commands.
namespace mergebot::store {

/// The bot is about to add the label, as the remark asks. Also forgets those of a year ago.
void note_label_command(Db& db, RepoId repo, const Remark& remark, std::string_view label, Instant now);
/// Who wrote it, when, and on which commit.
[[nodiscard]] std::optional<Remark> label_command(Db& db, RepoId repo, int number, std::string_view label,
                                                  Instant since);

/// False if this adding of a backport label has been acted on already.
[[nodiscard]] bool take_backport(Db& db, RepoId repo, const Sha& landed_commit, std::string_view branch,
                                 Instant labelled_at);

}  // namespace mergebot::store
