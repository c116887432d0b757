#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/text.hpp"
#include "base/time.hpp"
#include "forge/refusal.hpp"

/// Git on one blobless bare mirror per repository, with no work tree. Commits are named by full id, never by ref.
/// Calls block, have deadlines and are thread-safe. Trouble with the network throws TransientError.
/// A malformed id or ref throws InputError; a commit that was not fetched throws Failure.
namespace mergebot::git {

using Id = std::string;

/// Git failed in a way that trying again will not mend.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Remote {
  std::string url;
  std::string authorization;  // the header's value; it only ever travels in git's environment
  // While the credentials are new, these refusals pass by themselves:
  bool may_be_unknown = false;   // "not found"
  bool may_lack_grants = false;  // "denied"
};

/// Asked before each command that may talk to the remote, and once more with `renew` if its credentials are refused.
using RemoteSource = std::function<Remote(bool renew)>;

struct Signature {
  std::string name;
  std::string email;
  Instant time;
  std::string zone = "+0000";
};

struct Commit {
  Id id;
  Id tree;
  std::vector<Id> parents;
  Signature author;
  Signature committer;
  std::string message;
};

struct ChangedPath {
  std::string path;
  bool submodule = false;
};

struct MergedTree {
  Id tree;  // empty if there are conflicts
  Strings conflicts;
};

struct RefUpdate {
  std::string ref;  // in full: "refs/heads/main"
  Id target;        // empty deletes the ref
  /// Without a lease only a fast-forward or a new ref is accepted. With one, any update is, if the ref is now at that
  /// commit (or, for an empty id, does not exist).
  std::optional<Id> lease;
};

enum class PushStatus {
  pushed,
  moved,             // not a fast-forward, or the lease was stale
  protected_branch,  // by branch protection or a ruleset
  needs_workflows,   // the App may not change workflow files
  denied,            // anything else that the remote refused
};

struct PushResult {
  PushStatus status = PushStatus::pushed;
  std::string reason;  // the remote's words
  forge::Causes causes;
};

class Mirror {
 public:
  virtual ~Mirror() = default;

  /// Fetches those that are not here yet, with their history. False if the remote lacks one.
  [[nodiscard]] virtual bool fetch(const std::vector<Id>& commits) = 0;
  /// The remote's refs that start with `prefix`, by full name.
  [[nodiscard]] virtual std::map<std::string, Id> remote_refs(const std::string& prefix) = 0;

  [[nodiscard]] virtual Commit commit(const Id& id) = 0;
  /// What `tip` has and `exclude` lacks, parents before children; at most the newest `limit`.
  [[nodiscard]] virtual std::vector<Commit> commits_between(const Id& exclude, const Id& tip, int limit) = 0;
  /// `tip` and its first parents, newest first, stopping at `limit` commits or at what `exclude` (if not empty) has.
  /// With `paths`, only commits that touch one of them.
  [[nodiscard]] virtual std::vector<Commit> first_parents(const Id& exclude, const Id& tip, int limit,
                                                          const Strings& paths) = 0;
  [[nodiscard]] virtual std::optional<Id> merge_base(const Id& left, const Id& right) = 0;
  /// True for the commit itself. False if `ancestor` is not in the mirror, which is never fetched for this.
  [[nodiscard]] virtual bool is_ancestor(const Id& ancestor, const Id& descendant) = 0;

  // These take commits or trees.
  /// A renamed file shows under both names.
  [[nodiscard]] virtual std::vector<ChangedPath> changed_paths(const Id& from, const Id& to) = 0;
  /// Nothing if there is no regular file at `path`. Throws InputError for one larger than `max_bytes`.
  [[nodiscard]] virtual std::optional<std::string> read_file(const Id& root, const std::string& path,
                                                             std::size_t max_bytes) = 0;
  /// Those of `paths` at which there is anything: a file, a link, a folder or a submodule. Fetches nothing.
  [[nodiscard]] virtual Strings existing_paths(const Id& root, const Strings& paths) = 0;
  /// The regular files directly in `folder`: each one's path and the id of its content. Fetches nothing.
  [[nodiscard]] virtual std::map<std::string, Id> list_folder(const Id& root, const std::string& folder) = 0;
  /// The contents with those ids, fetched together. Nothing if together they are larger than `max_bytes`.
  [[nodiscard]] virtual std::optional<Strings> read_contents(const std::vector<Id>& ids, std::size_t max_bytes) = 0;
  /// Carries the change from `base` to `theirs` over to `ours`.
  /// A cherry-pick of C is (C's parent, tip, C); a revert is (C, tip, C's parent).
  [[nodiscard]] virtual MergedTree apply(const Id& base, const Id& ours, const Id& theirs) = 0;

  /// As `git merge` would, for two commits that share history.
  [[nodiscard]] virtual MergedTree merge(const Id& ours, const Id& theirs) = 0;

  /// Fetches the files that a push of `tree` on top of `onto` would otherwise have to fetch first.
  virtual void prepare_push(const Id& /*tree*/, const Id& /*onto*/) {}
  /// Ignores `commit.id`. The same input gives the same id.
  [[nodiscard]] virtual Id write_commit(const Commit& commit) = 0;
  /// Who stands as the committer of what is written with this one.
  [[nodiscard]] virtual Signature committer_for(Signature given) const { return given; }

  /// All of the updates or none, unless all are deletions.
  /// After a TransientError the push may have happened: look at the ref.
  [[nodiscard]] virtual PushResult push(const std::vector<RefUpdate>& updates) = 0;
  /// To another repository, such as a fork.
  [[nodiscard]] virtual PushResult push_to(const RemoteSource& remote, const std::vector<RefUpdate>& updates) = 0;
};

class Mirrors {
 public:
  virtual ~Mirrors() = default;
  /// Cheap: the mirror called `name` is made on disk when first used.
  [[nodiscard]] virtual std::unique_ptr<Mirror> open(const std::string& name, RemoteSource remote) = 0;
  /// Ends the git processes that are running, and makes all later calls throw TransientError.
  virtual void shut_down() = 0;
};

struct Options {
  std::filesystem::path directory;
  std::string ca_file;
  std::string https_proxy;
  std::string no_proxy;
  std::string signing_key;     // in OpenSSH's form; if given, it signs every commit that is written
  std::string committer_name;  // if given, these two stand for the committer of every such commit
  std::string committer_email;
  Duration local_timeout = std::chrono::minutes(5);
  Duration transfer_timeout = std::chrono::minutes(30);  // a first fetch of a large repository is slow
  std::chrono::seconds stall_timeout{60};                // for a transfer that has gone silent
};

/// Throws InputError if git is missing or older than 2.38, or if the signing key cannot be used.
[[nodiscard]] std::unique_ptr<Mirrors> make_mirrors(const Options& options);

/// Whether git accepts `name` as a branch or tag, and could not take it for an option.
[[nodiscard]] bool valid_ref_name(const std::string& name);

}  // namespace mergebot::git
