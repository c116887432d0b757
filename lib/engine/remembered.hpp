#pragma once

#include "engine/services.hpp"

/// Verdicts for people to look at. Nothing lands on them, so they make do with facts that were read earlier.
namespace mergebot::engine {

[[nodiscard]] RememberedPull remembered_pull(Services& services, store::RepoId repo, const store::KnownPull& pull);
[[nodiscard]] Preview preview_draft(Services& services, store::RepoId repo, const Draft& draft);

}  // namespace mergebot::engine
