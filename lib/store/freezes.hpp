#pragma once

#include <string>

#include "store/db.hpp"

namespace mergebot::store {

/// False if the issue has been told this already.
[[nodiscard]] bool note_freeze_explanation(Db& db, RepoId repo, int issue, const std::string& text);

}  // namespace mergebot::store
