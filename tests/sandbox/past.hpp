#pragma once

namespace mergebot::sandbox {

class Repo;

/// PRs that were closed before anybody listened. They have no commits of their own, so thousands are made in no time.
void add_closed_pulls(Repo& repo, int count);

}  // namespace mergebot::sandbox
