#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/ci.hpp"
#include "core/model/people.hpp"
#include "core/model/pull.hpp"
#include "core/model/settings.hpp"
#include "forge/repository.hpp"

/// Everything that the engine asks of GitHub, in our own types. Calls block, have deadlines and are thread-safe.
/// They throw Refused, or TransientError once their own quick retries are spent. Lists are always complete.
namespace mergebot::forge {

/// The forge understood the request and said no. Repeating it will not help.
class Refused : public std::runtime_error {
 public:
  Refused(int status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] int status() const { return status_; }

 private:
  int status_;
};

struct Identity {
  Account account;     // "name[bot]" for an App
  std::string handle;  // what people would type after "@"
  std::string owner;   // who owns the App; empty for an account
};

/// A fifth of the allowance is kept for `landing`; `cosmetic` calls give way well before that.
enum class Urgency { cosmetic, normal, landing };

/// Of requests in this hour, as the forge last reported it.
struct Allowance {
  std::int64_t installation = 0;  // 0 for an account
  std::int64_t remaining = 0;
  std::int64_t limit = 0;
};

struct Branch {
  Sha tip;
  bool is_protected = false;
};

struct PullFilter {
  std::string head_branch;  // of this repository, not of a fork
  std::string base;
};

struct NewPull {
  std::string title;
  std::string body;
  std::string head_branch;
  std::string base;
};

/// Fields that are absent stay as they are.
struct IssueEdit {
  std::optional<std::string> title;
  std::optional<std::string> body;
  std::optional<bool> open;
};

struct MergeRequest {
  int pull = 0;
  Sha head;
  MergeMethod method = MergeMethod::squash;
  std::string title;  // empty leaves title and body to the forge
  std::string body;
};

struct Artifact {
  std::int64_t id = 0;
  std::string name;
  std::int64_t size = 0;
  bool expired = false;
};

struct OwnCheck {
  Sha head;
  Outcome outcome = Outcome::pending;
  std::string title;
  std::string summary;
};
constexpr std::string_view own_check_name = "mergebot";

/// Receives a download piece by piece, and returns false to stop it.
using Sink = std::function<bool(std::string_view)>;

struct GitAccess {
  std::string url;
  std::string authorization;  // the value of the Authorization header
};

/// One repository on the forge.
class Project {
 public:
  virtual ~Project() = default;

  [[nodiscard]] virtual Repository repository() = 0;
  /// For this repository, or for the fork `name`. After git's credentials were refused, `renew` gets new ones.
  [[nodiscard]] virtual GitAccess git_access(const std::string& name, bool renew) = 0;
  [[nodiscard]] virtual std::optional<Branch> branch(const std::string& name) = 0;
  /// Like branch(), with a far smaller answer.
  [[nodiscard]] virtual std::optional<Sha> branch_tip(const std::string& name) = 0;

  [[nodiscard]] virtual Role role_of(const std::string& login) = 0;
  /// Empty if "org/team" does not exist or cannot be read.
  [[nodiscard]] virtual Strings team_members(const std::string& team) = 0;
  [[nodiscard]] virtual Account account(const std::string& login) = 0;

  [[nodiscard]] virtual Pull pull(int number) = 0;
  [[nodiscard]] virtual std::vector<Pull> open_pulls(const PullFilter& filter) = 0;
  /// Open or closed, the newest first.
  [[nodiscard]] virtual std::vector<Pull> pulls_from_branch(const std::string& head_branch) = 0;
  /// Open or closed, the most recently updated first.
  [[nodiscard]] virtual std::vector<Pull> pulls_updated_since(Instant since) = 0;
  [[nodiscard]] virtual std::vector<Pull> pulls_of_commit(const Sha& commit) = 0;
  /// Oldest first, without unsubmitted ones.
  [[nodiscard]] virtual std::vector<Review> reviews(int pull) = 0;
  virtual Pull open_pull(const NewPull& pull) = 0;
  virtual void edit_pull(int number, const IssueEdit& edit) = 0;
  /// Returns the base's new tip. Never sent twice by itself: after a TransientError, look at the PR.
  virtual Sha merge(const MergeRequest& request) = 0;

  [[nodiscard]] virtual Issue issue(int number) = 0;
  /// Without PRs. An empty `label` gives them all.
  [[nodiscard]] virtual std::vector<Issue> open_issues(const std::string& label) = 0;
  virtual Issue open_issue(const std::string& title, const std::string& body) = 0;
  virtual void edit_issue(int number, const IssueEdit& edit) = 0;

  [[nodiscard]] virtual std::vector<Comment> comments(int issue) = 0;
  /// Of every issue and PR, oldest first.
  [[nodiscard]] virtual std::vector<Comment> comments_updated_since(Instant since) = 0;
  /// Never sent twice by itself: after a TransientError, look for the comment.
  virtual Comment post_comment(int issue, const std::string& body) = 0;
  virtual void edit_comment(std::int64_t id, const std::string& body) = 0;
  virtual void thumbs_up(std::int64_t comment) = 0;

  [[nodiscard]] virtual Strings labels() = 0;
  virtual void add_labels(int issue, const Strings& names) = 0;
  /// Succeeds if the label is not there.
  virtual void remove_label(int issue, const std::string& name) = 0;

  /// Reads runs, check runs and statuses side by side.
  [[nodiscard]] virtual CiReport ci(const Sha& commit) = 0;
  [[nodiscard]] virtual std::vector<WorkflowRun> runs_of(const Sha& commit) = 0;
  /// Only the newest hundred.
  [[nodiscard]] virtual std::vector<WorkflowRun> latest_finished_runs() = 0;
  [[nodiscard]] virtual std::optional<Instant> earliest_check_suite(const Sha& commit) = 0;
  /// False if the log is gone or was never written. The sink never sees a byte twice.
  [[nodiscard]] virtual bool job_log(std::int64_t job, const Sink& sink) = 0;
  /// The check run's failure annotations and its output's title, summary and text, a line or more each.
  [[nodiscard]] virtual std::string check_output(std::int64_t check_run) = 0;
  [[nodiscard]] virtual std::vector<Artifact> artifacts(std::int64_t run) = 0;
  /// The zip file. False if it has expired.
  [[nodiscard]] virtual bool download_artifact(std::int64_t artifact, const Sink& sink) = 0;
  virtual void rerun_failed_jobs(std::int64_t run) = 0;
  /// Succeeds if the run has ended or is gone.
  virtual void cancel_run(std::int64_t run) = 0;
  /// A check run for an App, and a commit status for an account.
  virtual void publish_check(const OwnCheck& check) = 0;
};

class Forge {
 public:
  virtual ~Forge() = default;

  /// Asked once, then remembered.
  [[nodiscard]] virtual Identity identity() = 0;
  /// Where people reach the forge, without a final slash.
  [[nodiscard]] virtual std::string web_url() const = 0;
  [[nodiscard]] virtual std::vector<Allowance> allowances() = 0;
  /// Cheap: it makes no request.
  [[nodiscard]] virtual std::unique_ptr<Project> project(const Repository& repository, Urgency urgency) = 0;
};

}  // namespace mergebot::forge
