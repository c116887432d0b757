#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "git/mirror.hpp"
#include "process/process.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::git {

inline const Id unknown_id(40, 'a');

/// A checkout for plain git, whose repository also serves as the remote of a mirror.
class Fixture {
 public:
  Fixture();

  /// Runs a shell script in the checkout. `lines FILE` writes 30 lines; `edit FILE N` changes line N.
  [[nodiscard]] process::Result attempt(const std::string& script) const;
  /// The trimmed output of a script that has to succeed.
  std::string sh(const std::string& script) const;
  /// Commits what the script changes, on top of `parent` or else of HEAD. No ref holds the commit.
  Id commit(const std::string& script, const Id& parent = "") const;
  void set_branch(const std::string& name, const Id& id) const;
  [[nodiscard]] Id branch(const std::string& name) const;

  /// As a new process would.
  void reopen();
  void fetch(const std::vector<Id>& commits) const;
  /// Written in the mirror.
  [[nodiscard]] Id write(const Id& tree, const Id& parent) const;
  /// Each fetch makes one.
  [[nodiscard]] int packs() const;

  testing::TemporaryDirectory directory;
  std::filesystem::path checkout = directory.path() / "checkout";
  std::filesystem::path mirror_path = directory.path() / "mirrors/widgets.git";
  Options options{.directory = directory.path() / "mirrors"};
  Remote remote{"file://" + checkout.string(), ""};
  Id root;  // on main, with the files "a" and "b"
  std::unique_ptr<Mirrors> mirrors;
  std::unique_ptr<Mirror> mirror;
};

}  // namespace mergebot::git
