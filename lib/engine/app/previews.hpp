#pragma once

#include "engine/app/views.hpp"
#include "engine/app/wiring.hpp"
#include "store/pulls.hpp"

/// Verdicts for people to look at. Nothing lands on them, so they make do with facts that were read earlier.
namespace mergebot::engine {

[[nodiscard]] RememberedPull remembered_pull(Parts& parts, store::RepoId repo, const store::KnownPull& pull);
[[nodiscard]] std::optional<int> remembered_freeze(Parts& parts, store::RepoId repo);
[[nodiscard]] Ownership owners_on_default_branch(Parts& parts, store::RepoId repo, const Strings& paths);
[[nodiscard]] Preview preview_draft(Parts& parts, store::RepoId repo, const Policy& draft);

}  // namespace mergebot::engine
