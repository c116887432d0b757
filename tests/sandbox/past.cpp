#include "sandbox/past.hpp"

#include <fmt/format.h>

#include "sandbox/state.hpp"

namespace mergebot::sandbox {

void add_closed_pulls(Repo& repo, int count) {
  RepoState& state = repo.state();
  const auto lock = state.lock();
  Pull pull{.author = "alice", .head_repo = state.name, .base = state.default_branch};
  pull.open = false;
  pull.head = pull.base_sha = state.tip(pull.base);
  pull.created_at = pull.updated_at = state.site.now();
  for (int added = 0; added < count; ++added) {
    pull.number = static_cast<int>(state.topics.size()) + 1;
    pull.title = pull.head_branch = fmt::format("change-{}", pull.number);
    state.topics[pull.number] = {.pull = pull, .is_pull = true, .source = &repo};
  }
}

}  // namespace mergebot::sandbox
