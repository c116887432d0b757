#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "core/model/ci.hpp"
#include "core/model/people.hpp"
#include "core/model/pull.hpp"
#include "core/model/settings.hpp"
#include "sandbox/git_store.hpp"

namespace mergebot::sandbox {

/// GitHub would say no. Over REST this becomes the answer; in a test it means that the test asked for the impossible.
class Rejected : public std::runtime_error {
 public:
  Rejected(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

/// Any protection forbids the bot to force-push or delete the branch. What a test does itself is never refused.
struct Protection {
  bool refuses_pushes = false;  // as required reviews or checks do, unless the bot may bypass them
  bool refuses_merges = false;  // through the merge API
  bool ruleset = false;         // GH013 rather than GH006
  Strings required_checks;      // only listed: the bot may bypass them
};

struct NewPull {
  std::string author = "alice";
  std::string title;  // "Change N" if empty
  std::string body;
  Files files;         // its one commit; if there are none and the branch is new, a file of its own
  std::string base;    // the default branch if empty
  std::string branch;  // "change-N" if empty; starts at the base's tip unless it exists
  Strings labels;
  bool draft = false;
  bool from_fork = false;
  bool maintainer_can_modify = true;
};

struct Edit {
  std::optional<std::string> title;
  std::optional<std::string> body;
};

struct Merging {
  MergeMethod method = MergeMethod::squash;
  std::string title;  // GitHub's own if empty
  std::string body;
};

struct Job {
  std::string name;
  Outcome outcome = Outcome::success;
  std::string log;  // without timestamps, which the sandbox adds; if empty, the log is gone
  Strings annotations;
  bool queued = false;            // while pending, it waits for a runner
  bool left_in_progress = false;  // its status stays so although it has ended
};

struct NewRun {
  Sha head;
  std::string name = "pull";
  std::vector<Job> jobs;
  std::string path;    // ".github/workflows/NAME.yml" if empty
  std::string event;   // if empty, "pull_request" for a PR's head and otherwise "push"
  std::string branch;  // if empty, the PR's branch, or else a branch that has the commit
  /// The run goes on after its last job so far, as when later jobs wait on `needs`.
  bool more_to_come = false;
  /// For a run without jobs: `startup_failure`, or `action_required` while it awaits approval.
  std::optional<Outcome> outcome;
  std::string run_name;  // the workflow's `run-name:`, which GitHub then gives as the run's name
  bool indexed = true;   // whether filtered lists of runs have it
};

struct NewCheck {
  Sha head;
  std::string app;
  std::string name;
  Outcome outcome = Outcome::success;
  std::string title;
  std::string summary;
  std::string text;
  Strings annotations;
};

struct RepoState;
struct Site;

/// What people and CI do to a repository, and what they see there. Each change queues the webhooks that GitHub would
/// send. `by` is a login. Thread-safe.
class Repo {
 public:
  Repo(Site& site, const std::string& name, Repo* upstream);
  ~Repo();
  Repo(const Repo&) = delete;
  Repo& operator=(const Repo&) = delete;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] std::string url() const;
  [[nodiscard]] std::string default_branch() const;
  /// The old name redirects.
  void rename(const std::string& name);
  /// Open PRs keep the old name as their base.
  void rename_default_branch(const std::string& name);
  void make_private();
  /// Without the App there are no webhooks, and its tokens see only what anybody can.
  void set_installed(bool installed);
  void set_role(const std::string& login, Role role);
  void define_labels(const Strings& names);
  void protect(const std::string& branch, Protection protection = {});
  /// The login's fork, made when first asked for. The bot is not installed there.
  Repo& fork(const std::string& login);

  /// Pushes one commit. A new branch starts at the default branch's tip.
  Sha commit(const std::string& branch, const Files& files, const std::string& message = "Change some files",
             const std::string& by = "alice");
  /// Moves no branch.
  [[nodiscard]] Sha write_commit(const NewCommit& commit);
  /// Creates or force-pushes it.
  void set_branch(const std::string& branch, const Sha& commit, const std::string& by = "alice");
  void delete_branch(const std::string& branch, const std::string& by = "alice");
  /// Pushes a merge commit.
  Sha merge_into(const std::string& branch, const Sha& commit, const std::string& by = "alice");
  /// Empty if there is no such branch.
  [[nodiscard]] Sha tip(const std::string& branch) const;
  [[nodiscard]] std::map<std::string, Sha> branches() const;
  [[nodiscard]] std::map<std::string, Sha> tags() const;
  [[nodiscard]] std::optional<std::string> file(const std::string& revision, const std::string& path) const;
  /// First parents, newest first, of a revision or a range.
  [[nodiscard]] std::vector<Commit> log(const std::string& revisions) const;
  /// The output of any git command on the bare repository. Not for moving refs: nobody would hear of it.
  [[nodiscard]] std::string git(const Strings& arguments) const;

  int open_pull(const NewPull& pull);
  Sha push_to(int pull, const Files& files, const std::string& message = "Address the review");
  void force_push(int pull, const Sha& commit);
  /// The "Update branch" button: merges the base in.
  Sha merge_base_into(int pull);
  /// As its author would, by hand.
  Sha rebase(int pull);
  void retarget(int pull, const std::string& base, const std::string& by = "alice");
  void set_draft(int pull, bool draft);
  /// The merge button. Returns the base's new tip.
  Sha merge(int pull, const std::string& by, const Merging& how = {});
  std::int64_t review(int pull, const std::string& by, ReviewState state, const std::string& body = {});
  /// The author asks for a review, or withdraws the request.
  void request_review(int pull, const std::string& reviewer, bool wanted = true);
  void dismiss(int pull, std::int64_t review, const std::string& by);
  [[nodiscard]] Pull pull(int number) const;
  [[nodiscard]] std::vector<Pull> pulls() const;

  // From here on, a number may be an issue's or a PR's.
  int open_issue(const std::string& by, const std::string& title, const std::string& body = {});
  void edit(int number, const std::string& by, const Edit& edit);
  void close(int number, const std::string& by);
  void reopen(int number, const std::string& by);
  /// Defines the label if the repository lacks it.
  void add_label(int number, const std::string& label, const std::string& by = "alice");
  void remove_label(int number, const std::string& label, const std::string& by = "alice");
  std::int64_t comment(int number, const std::string& by, const std::string& body);
  void edit_comment(std::int64_t id, const std::string& body);
  void delete_comment(std::int64_t id);
  [[nodiscard]] Issue issue(int number) const;
  /// Without PRs.
  [[nodiscard]] std::vector<Issue> issues() const;
  [[nodiscard]] std::vector<Comment> comments(int number) const;
  [[nodiscard]] Strings reactions(std::int64_t comment) const;

  /// The run ends by itself once no job is pending.
  std::int64_t start_run(const NewRun& run);
  /// Adds the job to the run's latest attempt, or finishes the pending one of that name.
  void report_job(std::int64_t run, const Job& job);
  /// Gives the pending jobs this outcome, and ends the run.
  void finish_run(std::int64_t run, Outcome outcome = Outcome::success);
  /// A new attempt, in which the jobs that did not pass are pending.
  void rerun_failed_jobs(std::int64_t run);
  std::int64_t add_artifact(std::int64_t run, const std::string& name, const Files& files);
  void expire_artifact(std::int64_t id);
  void disable_workflow(const std::string& path);
  /// Another app's check run. Finishes the pending one of that name, if there is one.
  /// One from "github-actions" is made by a step, and filed under the commit's first run.
  std::int64_t report_check(const NewCheck& check);
  void set_status(const Sha& head, const std::string& context, Outcome outcome, const std::string& by = "ci[bot]",
                  const std::string& description = {});
  [[nodiscard]] WorkflowRun run(std::int64_t id) const;
  /// Every attempt's check runs, and every status, oldest first.
  [[nodiscard]] CiReport ci(const Sha& head) const;

  /// For the sandbox's own routes, which hold the site's lock.
  [[nodiscard]] RepoState& state() const { return *state_; }

 private:
  std::unique_ptr<RepoState> state_;
};

}  // namespace mergebot::sandbox
