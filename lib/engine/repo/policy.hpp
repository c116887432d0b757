#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/cache.hpp"
#include "engine/repo/policy_files.hpp"
#include "engine/repo/repo.hpp"
#include "policy/in_force.hpp"

/// Keeps the policy in force in step with the repositories' files.
namespace mergebot::engine {

/// Has everything looked at again in each repository that the subject's rules or settings govern.
void announce_policy_change(const Transaction& tx, std::string_view subject);

/// Thread-safe.
class Policies {
 public:
  Policies(store::Store& store, forge::Forge& forge, git::Mirrors& mirrors)
      : store_(store), forge_(forge), mirrors_(mirrors) {}

  [[nodiscard]] std::shared_ptr<const Policy> stored(const store::Repo& repo);
  /// The same for a row that has just been read. No document is read while its revision stays the same.
  [[nodiscard]] std::shared_ptr<const Policy> as_of(const store::Repo& repo);
  /// False until each settings file that counts for the repository has been looked for once.
  [[nodiscard]] bool is_known(const Repo& repo);

  /// Like stored(), but the files that are followed are read at this commit of the default branch. Nothing may land
  /// under other settings than `repo` has, so for a landing that throws TransientError.
  [[nodiscard]] std::shared_ptr<const Policy> at(const Repo& repo, git::Mirror& mirror, const Sha& default_tip,
                                                 forge::Urgency urgency);
  /// Says in `facts` what a PR that turns the tree `before` into `after` does to the policy's files.
  void judge_change(const Repo& repo, git::Mirror& mirror, const Sha& before, const Sha& after, PullFacts& facts);

  // These store what the files now say, as new versions where they are followed.
  void follow_files(const Repo& repo, git::Mirror& mirror, const Sha& default_tip);
  /// A recent look is enough. An `OWNER/.github` that was missing is not polled for, since that answer is never free.
  void follow_owner(const Repo& repo, forge::Urgency urgency);
  /// Always asks, as a landing must.
  void look_at_home(const Repo& repo, forge::Urgency urgency);
  /// Asks the forge for every settings file that counts. True if `repo` no longer has the settings in force.
  [[nodiscard]] bool refresh(const Repo& repo, forge::Refs& refs, git::Mirror& mirror, forge::Urgency urgency);

 private:
  struct Parsed {
    policy::Layers layers;
    Policy policy;
  };
  struct Revision {
    std::string name;
    std::int64_t revision = 0;
    std::shared_ptr<const Policy> policy;
  };
  struct Home {
    std::optional<forge::Repository> repository;
    Instant asked_at;
    bool polled = true;
  };

  [[nodiscard]] policy::Layers layers_of(const store::Repo& repo);
  [[nodiscard]] std::shared_ptr<const Policy> parse(store::RepoId repo, const policy::Layers& layers);
  [[nodiscard]] std::shared_ptr<const PolicyFiles> files_at(std::int64_t forge_id, git::Mirror& mirror, const Sha& tip);
  [[nodiscard]] std::optional<PolicyFiles> read_owners_files(const Repo& repo, forge::Urgency urgency);

  store::Store& store_;
  forge::Forge& forge_;
  git::Mirrors& mirrors_;
  Cache<store::RepoId, Parsed> parsed_{1000};
  Cache<store::RepoId, Revision> revisions_{1000};
  Cache<std::int64_t, PolicyFiles> files_{1000};  // by the forge's id
  Cache<std::string, Home> homes_{1000};          // by owner, in lower case
};

}  // namespace mergebot::engine
