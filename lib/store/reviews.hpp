#pragma once

#include "core/model/pull.hpp"
#include "store/db.hpp"

namespace mergebot::store {

/// A review does not say what the PR's base was then, so the first that we see with it is kept. Returns that one.
Sha note_review_base(Db& db, RepoId repo, std::int64_t review, const Sha& base);

}  // namespace mergebot::store
