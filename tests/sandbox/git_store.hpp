#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/clock.hpp"
#include "base/text.hpp"
#include "core/model/pull.hpp"

namespace mergebot::sandbox {

/// What a commit puts at a path. Plain text converts to a regular file.
struct File {
  File(std::string text = {}) : content(std::move(text)) {}
  File(const char* text) : content(text) {}

  [[nodiscard]] static File executable(std::string text);
  [[nodiscard]] static File symlink(std::string target);
  [[nodiscard]] static File submodule(Sha commit);
  [[nodiscard]] static File removed();

  std::string content;
  std::string mode = "100644";  // empty removes the path
};
using Files = std::map<std::string, File>;

struct NewCommit {
  std::vector<Sha> parents;
  Files files;  // changes to the first parent's tree, or to `tree`
  std::string message = "Change some files";
  std::string author = "alice";  // a login
  Sha tree;
};

struct Commit {
  Sha id;
  Sha tree;
  std::vector<Sha> parents;
  std::string author_name;
  std::string author_email;
  std::string message;

  [[nodiscard]] std::string title() const { return message.substr(0, message.find('\n')); }
};

/// The same for a login on every run.
[[nodiscard]] std::int64_t account_id(const std::string& login);
[[nodiscard]] std::string email_of(const std::string& login);

/// One bare repository. Refs are read and written as files, so most steps of a test start one git process or none.
class GitStore {
 public:
  /// A fork shares the objects of its `upstream`, as on GitHub.
  GitStore(std::filesystem::path directory, const Clock& clock, const GitStore* upstream);

  /// Returns git's output, and throws if it fails.
  std::string run(const Strings& arguments, const std::string& input = {}) const;
  /// For upload-pack and receive-pack, whose output tells the client of any failure.
  [[nodiscard]] std::string serve(const Strings& arguments, const std::string& input,
                                  const std::string& protocol) const;

  /// Empty if there is no such ref.
  [[nodiscard]] Sha ref(const std::string& name) const;
  /// By their names after `prefix`, which ends in a slash.
  [[nodiscard]] std::map<std::string, Sha> refs(const std::string& prefix) const;
  /// An empty `target` deletes it.
  void set_ref(const std::string& name, const Sha& target);
  void set_default_branch(const std::string& name);

  [[nodiscard]] Sha write(const NewCommit& commit);
  /// The tree that merging the two gives; nothing if they conflict.
  [[nodiscard]] std::optional<Sha> merge(const Sha& ours, const Sha& theirs) const;
  /// Repeats on `onto` the commits that `tip` adds to it, merges aside; nothing if one conflicts.
  [[nodiscard]] std::optional<Sha> replay(const Sha& tip, const Sha& onto);

  /// Newest first. `revisions` are as for `git log`.
  [[nodiscard]] std::vector<Commit> log(const Strings& revisions) const;
  [[nodiscard]] bool is_ancestor(const Sha& ancestor, const Sha& descendant) const;
  [[nodiscard]] std::optional<std::string> file(const std::string& revision, const std::string& path) const;

 private:
  [[nodiscard]] std::optional<std::string> attempt(const Strings& arguments) const;
  [[nodiscard]] Sha write_as(const NewCommit& commit, const std::string& author);

  std::filesystem::path directory_;
  const Clock& clock_;
};

}  // namespace mergebot::sandbox
