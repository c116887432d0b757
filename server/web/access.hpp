#pragma once

#include <optional>
#include <string>
#include <utility>

#include "base/cache.hpp"
#include "engine/app/engine.hpp"
#include "server/allowance.hpp"
#include "server/web/site.hpp"
#include "store/repos.hpp"

namespace mergebot::server::web {

/// Who may see and edit which repository. For somebody who signed in with GitHub, it may ask GitHub. Thread-safe.
class Access {
 public:
  Access(engine::Engine& engine, const Clock& clock);

  [[nodiscard]] bool may_see(const Viewer& viewer, const store::Repo& repo);
  [[nodiscard]] bool may_edit(const Viewer& viewer, const store::Repo& repo);
  /// Throws an HttpError that says why not.
  void require_editor(const Viewer& viewer, const store::Repo& repo);

 private:
  struct KnownRole {
    std::optional<Role> role;
    Instant until;
  };

  /// Nothing if GitHub cannot be asked now.
  [[nodiscard]] std::optional<Role> role_of(const Viewer& viewer, const store::Repo& repo);

  engine::Engine& engine_;
  const Clock& clock_;
  Allowance questions_;
  Cache<std::pair<store::RepoId, std::string>, KnownRole> roles_{20000};
};

}  // namespace mergebot::server::web
