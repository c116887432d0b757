#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "forge/forge.hpp"
#include "github/connection.hpp"
#include "rest/project.hpp"

namespace mergebot::github {

/// Each of its areas has a project_*.cpp.
class Project final : public rest::Project {
 public:
  Project(Connection& connection, forge::Repository known, forge::Urgency urgency);

  forge::Repository repository() override;
  forge::GitAccess git_access(const std::string& name, bool renew) override;
  std::optional<forge::Branch> branch(const std::string& name) override;
  std::optional<Sha> branch_tip(const std::string& name) override;
  Pushes pushes_to(const std::string& branch, Instant since) override;

  Role role_of(const std::string& login) override;
  Strings team_members(const std::string& team) override;
  Account account(const std::string& login) override;
  std::string login_of_email(const std::string& email, const Strings& likely) override;

  Pull pull(int number) override;
  std::vector<Pull> open_pulls(const forge::PullFilter& filter) override;
  std::vector<Pull> pulls_from_branch(const std::string& head_branch) override;
  std::vector<Pull> closed_pulls_into(const std::string& base, int most) override;
  std::vector<Pull> pulls_updated_since(Instant since) override;
  std::vector<Pull> pulls_of_commit(const Sha& commit) override;
  std::vector<Review> reviews(int number) override;
  Timeline timeline(int number) override;
  Pushes head_pushes(const Pull& of) override;
  Pull open_pull(const forge::NewPull& proposal) override;
  Sha merge(const forge::MergeRequest& request) override;

  std::vector<Issue> open_issues(const std::string& label) override;

  std::vector<Comment> comments_updated_since(Instant since) override;
  Strings labels() override;
  void add_labels(int number, const Strings& names) override;
  void remove_label(int number, const std::string& name) override;

  CiReport ci(const Sha& commit) override { return ci_expecting(commit, {}); }
  CiReport ci_expecting(const Sha& commit, const CiReport& heard) override;
  std::optional<Instant> earliest_check_suite(const Sha& commit) override;
  bool job_log(std::int64_t job, const forge::Sink& sink) override;
  std::string check_output(std::int64_t check_run) override;
  std::vector<forge::Artifact> artifacts(std::int64_t run) override;
  std::vector<WorkflowRun> runs_of(const Sha& commit) override;
  std::vector<WorkflowRun> latest_finished_runs() override;
  [[nodiscard]] bool can_rerun() const override { return true; }
  void rerun_failed_jobs(std::int64_t run) override;
  void cancel_run(std::int64_t run) override;
  std::vector<RequiredCheck> required_checks(const std::string& branch) override;
  [[nodiscard]] Strings workflow_folders() const override { return {".github/workflows"}; }
  Strings disabled_workflows() override;
  void publish_check(const forge::OwnCheck& check) override;

 private:
  struct Suite {
    std::int64_t id = 0;
    bool of_actions = false;
    Outcome outcome = Outcome::pending;
    Instant created_at;
  };
  /// By path; read when first needed.
  using WorkflowNames = std::optional<std::map<std::string, std::string>>;

  [[nodiscard]] Answer send(const Call& call) override { return connection_.send(known_, call, urgency_); }
  [[nodiscard]] std::vector<Pull> filtered_pulls(http::Query query, const forge::PullFilter& filter);
  [[nodiscard]] Pushes pushes_in(const std::string& repository, const std::string& branch, Instant since);
  [[nodiscard]] std::vector<WorkflowRun> workflow_runs(Listing listing);
  [[nodiscard]] std::optional<json::Document> about_branch(const std::string& name);
  [[nodiscard]] bool rulesets_guard(const std::string& branch);
  [[nodiscard]] Sha merge_lowest_of_stack(const std::string& pull_path, const forge::MergeRequest& request);
  [[nodiscard]] WorkflowRun named_run(json::Value run, WorkflowNames& names);
  void for_each_workflow(const std::function<void(json::Value)>& visit);
  [[nodiscard]] std::vector<Suite> suites_of(const Sha& commit);
  [[nodiscard]] Listing check_runs_of(const Sha& commit) const;
  [[nodiscard]] std::vector<CommitStatus> statuses_of(const Sha& commit);
  /// Nothing if anything is not as it was heard, or if reading it all would cost no more.
  [[nodiscard]] std::optional<CiReport> confirm_ci(const Sha& commit, const CiReport& heard);
  [[nodiscard]] std::optional<WorkflowRun> recent_run_of(const Suite& suite, const Sha& commit);
  void add_unlisted_run(const Suite& suite, const Sha& commit, CiReport& report);
  void publish_check_run(const forge::OwnCheck& check);

  Connection& connection_;
  forge::Repository known_;  // as the caller knew it
  forge::Urgency urgency_;
};

}  // namespace mergebot::github
