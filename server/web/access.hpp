#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/cache.hpp"
#include "engine/app/engine.hpp"
#include "server/allowance.hpp"
#include "server/web/forge_openness.hpp"
#include "server/web/site.hpp"
#include "store/repos.hpp"

namespace mergebot::server::web {

/// Who may see and edit which repository. For somebody who signed in with GitHub, it may ask GitHub. Thread-safe.
class Access {
 public:
  Access(engine::Engine& engine, const Clock& clock, ForgeOpenness& openness);

  [[nodiscard]] bool may_see(const Viewer& viewer, const store::Repo& repo);
  /// Removes the repositories that the viewer may not see. Returns how many of those could not be asked about just now.
  std::size_t keep_visible(const Viewer& viewer, std::vector<store::Repo>& repos);
  /// Has rights that not everybody has.
  [[nodiscard]] bool is_member(const Viewer& viewer, const store::Repo& repo);
  [[nodiscard]] bool may_edit(const Viewer& viewer, const store::Repo& repo);
  /// Throws an HttpError that says why not.
  void require_editor(const Viewer& viewer, const store::Repo& repo);

 private:
  struct KnownRole {
    std::optional<Role> role;
    Instant asked_at;
  };

  /// Nothing if GitHub cannot be asked now.
  [[nodiscard]] std::optional<Role> role_of(const Viewer& viewer, const store::Repo& repo);
  [[nodiscard]] std::optional<Role> role_of(const Viewer& viewer, const store::Repo& repo, Duration oldest_answer,
                                            Allowance& questions);
  [[nodiscard]] bool is_public(const store::Repo& repo);

  engine::Engine& engine_;
  const Clock& clock_;
  ForgeOpenness& openness_;
  Allowance questions_;
  Allowance questions_for_lists_;  // apart, so that a long list never keeps a person from a page
  Cache<std::pair<store::RepoId, std::string>, KnownRole> roles_{20000};
};

}  // namespace mergebot::server::web
