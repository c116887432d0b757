#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/cache.hpp"
#include "engine/repo/repo.hpp"
#include "store/documents.hpp"

/// Which rules and settings are in force.
namespace mergebot::engine {

/// Throws InputError only for a broken rules file taken from the repository.
[[nodiscard]] Rules rules_of(const store::Document& document);
[[nodiscard]] Settings settings_of(const store::Document& document);

[[nodiscard]] bool is_rules_file(std::string_view path);
/// Why the rules file in a tree cannot be read; empty if it can, or if there is none.
[[nodiscard]] std::string rules_file_error(git::Mirror& mirror, const Sha& tree);

struct RulesFile {
  Sha root;
  store::Document document;  // the defaults if there is no file
  std::string unreadable;    // why not even its text could be had
};

/// Thread-safe.
class Policies {
 public:
  explicit Policies(store::Store& store) : store_(store) {}

  [[nodiscard]] std::shared_ptr<const Policy> stored(store::RepoId repo);
  /// Like stored(), but a rules file that is followed is read at this commit of the default branch.
  [[nodiscard]] std::shared_ptr<const Policy> at(const Repo& repo, git::Mirror& mirror, const Sha& default_tip);
  /// Stores the rules file as a new version, if it is followed and has changed.
  void follow_file(const Repo& repo, git::Mirror& mirror, const Sha& default_tip);

 private:
  struct Parsed {
    store::Document rules;
    store::Document settings;
    Policy policy;
  };

  [[nodiscard]] store::Document latest(store::RepoId repo, store::DocumentKind kind);
  [[nodiscard]] std::shared_ptr<const Policy> parse(store::RepoId repo, const store::Document& rules,
                                                    const store::Document& settings);
  [[nodiscard]] std::shared_ptr<const RulesFile> file_at(store::RepoId repo, git::Mirror& mirror,
                                                         const Sha& default_tip);

  store::Store& store_;
  Cache<store::RepoId, Parsed> parsed_{1000};
  Cache<store::RepoId, RulesFile> files_{1000};
};

}  // namespace mergebot::engine
