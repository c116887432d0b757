#pragma once

#include <variant>

#include "core/rebase/rebase_messages.hpp"
#include "git/mirror.hpp"

namespace mergebot::engine {

/// These commits must have been fetched.
struct ReplayRequest {
  Sha head;
  Sha base_tip;
  Sha onto;
  git::Signature committer;
  Sha landed_up_to;  // the last of its commits whose copies `onto` has from another PR, if any
};

struct Replayed {
  Sha head;
  int dropped = 0;
  bool carried = false;
};

/// Writes the PR's own commits anew on `onto`, as `git rebase` would, but keeps what was changed in merge commits.
/// It moves no branch.
[[nodiscard]] std::variant<Replayed, messages::RebaseRefusal> replay_commits(git::Mirror& mirror,
                                                                             const ReplayRequest& request);

}  // namespace mergebot::engine
