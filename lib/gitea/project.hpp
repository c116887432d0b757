#pragma once

#include <cstdint>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "gitea/connection.hpp"
#include "gitea/readers.hpp"
#include "rest/project.hpp"

namespace mergebot::gitea {

/// Each of its areas has a file, project_AREA.cpp.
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

  CiReport ci(const Sha& commit) override;
  std::vector<WorkflowRun> runs_of(const Sha& commit) override;
  std::vector<WorkflowRun> latest_finished_runs() override;
  std::optional<Instant> earliest_check_suite(const Sha& commit) override;
  std::vector<RequiredCheck> required_checks(const std::string& branch) override;
  [[nodiscard]] Strings workflow_folders() const override { return connection_.workflow_folders(); }
  [[nodiscard]] bool runs_on_merge_with_base() const override { return false; }
  Strings disabled_workflows() override;
  void publish_check(const forge::OwnCheck& check) override { publish_status(check); }
  bool job_log(std::int64_t job, const forge::Sink& sink) override;
  std::vector<forge::Artifact> artifacts(std::int64_t run) override;

 private:
  using LabelIds = MapIgnoringCase<std::int64_t>;

  [[nodiscard]] rest::Answer send(const rest::Call& call) override;
  [[nodiscard]] forge::Repository current();
  [[nodiscard]] std::string forge_name() const { return connection_.site().name; }

  [[nodiscard]] bool is_in_team(json::Value team, const std::string& login);
  [[nodiscard]] bool may_be_assigned(const std::string& login);
  [[nodiscard]] Role role_by_teams(const std::string& login, Role reported);

  [[nodiscard]] Strings outstanding_requests(int number);
  [[nodiscard]] Pushes pushes_in(const std::string& repository, const std::string& branch, Instant since,
                                 bool only_this_life);
  void for_each_timeline_entry(int number, const std::function<void(json::Value)>& visit);
  [[nodiscard]] Pushes pushes_in_timeline(int number);

  void read_labels_into(LabelIds& ids, const std::string& path);
  [[nodiscard]] LabelIds label_ids(const Strings& wanted);

  [[nodiscard]] std::vector<Status> statuses_of(const Sha& commit);
  /// Empty if this server or this account cannot list runs.
  [[nodiscard]] std::vector<Run> listed_runs(rest::Listing listing);
  [[nodiscard]] std::vector<CheckRun> fill_in(WorkflowRun& run);
  [[nodiscard]] std::vector<WorkflowFile> workflows_at(const Sha& commit);
  [[nodiscard]] std::string workflow_name(json::Value entry, const Sha& commit);

  Connection& connection_;
  forge::Repository known_;  // as the caller knew it
  forge::Urgency urgency_;
  std::mutex mutex_;
  forge::Repository current_;  // its id is 0 until it has been read
};

}  // namespace mergebot::gitea
