#pragma once

#include <string>

#include "store/db.hpp"

namespace mergebot::store {

/// False if the issue has been told this already.
[[nodiscard]] bool note_freeze_explanation(Db& db, RepoId repo, int issue, const std::string& text);

/// False if that is what was known of it.
[[nodiscard]] bool note_freezing(Db& db, RepoId repo, int issue, bool freezes);

}  // namespace mergebot::store
