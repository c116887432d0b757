#include "bench/service/computed_forge.hpp"

#include <fmt/core.h>

#include <stdexcept>

#include "forge/refusal.hpp"

namespace mergebot::bench {
namespace {

/// Digits that follow from `seed`, and cannot be packed.
std::string noise(const std::string& seed, std::size_t length) {
  std::string digits;
  while (digits.size() < length) digits += fmt::format("{:016x}", std::hash<std::string>{}(seed + digits));
  return digits.substr(0, length);
}

Sha commit_named(const std::string& name) { return noise(name, 40); }

const Sha& tip_of_main() {
  static const Sha tip = commit_named("main");
  return tip;
}

[[noreturn]] void not_computed() { throw std::logic_error("no waiting merge needs this"); }

class ComputedProject final : public forge::Project {
 public:
  ComputedProject(ComputedForge& forge, forge::Repository known, Instant opened_at)
      : forge_(forge), known_(std::move(known)), opened_at_(opened_at) {}

  forge::Repository repository() override {
    if (known_.id == 0) throw forge::Refused(forge::Cause::not_found, "the owner has no policy");
    return known_;
  }
  std::optional<Sha> branch_tip(const std::string& /*name*/) override { return tip_of_main(); }
  Role role_of(const std::string& /*login*/) override { return Role::write; }
  Account account(const std::string& login) override { return {login, 1, login, login + "@example.invalid"}; }
  Pull pull(int number) override {
    ++forge_.pulls_read;
    return forge_.pull(known_, number);
  }
  std::vector<Review> reviews(int number) override {
    return {{number, "bob", ReviewState::approved, head_of(number), "", "", opened_at_}};
  }
  Timeline timeline(int /*pull*/) override { return {{PullEventKind::review_requested, opened_at_, "alice", "bob"}}; }
  Pushes head_pushes(const Pull& of) override { return {{"", of.head, of.author, opened_at_}}; }
  CiReport ci(const Sha& commit) override {
    if (commit == tip_of_main()) return {};
    return {{forge_.run_on(commit)}, {forge_.job_on(commit, 1, Outcome::pending)}};
  }
  std::vector<WorkflowRun> runs_of(const Sha& commit) override { return ci(commit).runs; }
  [[nodiscard]] Strings workflow_folders() const override { return {".github/workflows"}; }

  Pushes pushes_to(const std::string& /*branch*/, Instant /*since*/) override { return {}; }
  std::vector<Pull> open_pulls(const forge::PullFilter& /*filter*/) override { return {}; }
  std::vector<Pull> pulls_updated_since(Instant /*since*/) override { return {}; }
  std::vector<Issue> open_issues(const std::string& /*label*/) override { return {}; }
  std::vector<Comment> comments_updated_since(Instant /*since*/) override { return {}; }
  std::vector<WorkflowRun> latest_finished_runs() override { return {}; }
  std::vector<RequiredCheck> required_checks(const std::string& /*branch*/) override { return {}; }
  Comment post_comment(int /*issue*/, const std::string& /*body*/) override { return {}; }
  void thumbs_up(std::int64_t /*comment*/) override {}
  void add_labels(int /*issue*/, const Strings& /*names*/) override {}

  forge::GitAccess git_access(const std::string& /*name*/, bool /*renew*/) override { not_computed(); }
  std::optional<forge::Branch> branch(const std::string& /*name*/) override { not_computed(); }
  Strings team_members(const std::string& /*team*/) override { not_computed(); }
  std::string login_of_email(const std::string& /*email*/, const Strings& /*likely*/) override { not_computed(); }
  std::vector<Pull> pulls_from_branch(const std::string& /*branch*/) override { not_computed(); }
  std::vector<Pull> closed_pulls_into(const std::string& /*base*/, int /*most*/) override { not_computed(); }
  std::vector<Pull> pulls_of_commit(const Sha& /*commit*/) override { not_computed(); }
  Pull open_pull(const forge::NewPull& /*pull*/) override { not_computed(); }
  void edit_pull(int /*number*/, const forge::IssueEdit& /*edit*/) override { not_computed(); }
  Sha merge(const forge::MergeRequest& /*request*/) override { not_computed(); }
  Issue issue(int /*number*/) override { not_computed(); }
  Issue open_issue(const std::string& /*title*/, const std::string& /*body*/) override { not_computed(); }
  void edit_issue(int /*number*/, const forge::IssueEdit& /*edit*/) override { not_computed(); }
  std::vector<Comment> comments(int /*issue*/) override { not_computed(); }
  void edit_comment(std::int64_t /*id*/, const std::string& /*body*/) override { not_computed(); }
  Strings labels() override { not_computed(); }
  void remove_label(int /*issue*/, const std::string& /*name*/) override { not_computed(); }
  std::optional<Instant> earliest_check_suite(const Sha& /*commit*/) override { not_computed(); }
  Strings disabled_workflows() override { not_computed(); }
  void publish_check(const forge::OwnCheck& /*check*/) override { not_computed(); }

 private:
  [[nodiscard]] Sha head_of(int number) const { return forge_.pull(known_, number).head; }

  ComputedForge& forge_;
  forge::Repository known_;
  Instant opened_at_;
};

class ComputedMirror final : public git::Mirror {
 public:
  using Id = git::Id;
  using Commits = std::vector<git::Commit>;

  bool fetch(const std::vector<Id>& /*commits*/) override { return true; }
  git::Commit commit(const Id& id) override {
    return {id, commit_named("tree of " + id), id == tip_of_main() ? Strings{} : Strings{tip_of_main()}};
  }
  Commits commits_between(const Id& exclude, const Id& tip, int /*limit*/) override {
    return exclude == tip ? Commits{} : Commits{commit(tip)};
  }
  Commits first_parents(const Id& exclude, const Id& tip, int limit, const Strings& /*paths*/) override {
    return commits_between(exclude, tip, limit);
  }
  std::optional<Id> merge_base(const Id& /*left*/, const Id& /*right*/) override { return tip_of_main(); }
  bool is_ancestor(const Id& ancestor, const Id& descendant) override {
    return ancestor == descendant || ancestor == tip_of_main();
  }
  std::vector<git::ChangedPath> changed_paths(const Id& /*from*/, const Id& to) override {
    std::vector<git::ChangedPath> paths;
    for (std::size_t at = 0; at < 8; ++at) paths.push_back({fmt::format("src/part_{}/{}.cpp", at, to.substr(at, 12))});
    return paths;
  }
  git::MergedTree merge(const Id& /*ours*/, const Id& theirs) override {
    // Its start names the files, which must be those of the PR's own diff.
    return {theirs.substr(0, 20) + noise(theirs, 20)};
  }
  git::MergedTree apply(const Id& /*base*/, const Id& ours, const Id& theirs) override { return merge(ours, theirs); }

  Strings existing_paths(const Id& /*root*/, const Strings& /*paths*/) override { return {}; }
  std::map<std::string, Id> list_folder(const Id& /*root*/, const std::string& /*folder*/) override { return {}; }

  std::map<std::string, Id> remote_refs(const std::string& /*prefix*/) override { not_computed(); }
  std::optional<std::string> read_file(const Id& /*root*/, const std::string& /*path*/, std::size_t /*most*/) override {
    not_computed();
  }
  std::optional<Strings> read_contents(const std::vector<Id>& /*ids*/, std::size_t /*most*/) override {
    not_computed();
  }
  Id write_commit(const git::Commit& /*commit*/) override { not_computed(); }
  git::PushResult push(const std::vector<git::RefUpdate>& /*updates*/) override { not_computed(); }
  git::PushResult push_to(const git::RemoteSource& /*remote*/,
                          const std::vector<git::RefUpdate>& /*updates*/) override {
    not_computed();
  }
};

class ComputedMirrors final : public git::Mirrors {
 public:
  std::unique_ptr<git::Mirror> open(const std::string& /*name*/, git::RemoteSource /*remote*/) override {
    return std::make_unique<ComputedMirror>();
  }
  void shut_down() override {}
};

}  // namespace

forge::Identity ComputedForge::identity() {
  return {{"mergebot[bot]", 2, "mergebot", "bot@example.invalid"}, "mergebot", "acme"};
}

std::unique_ptr<forge::Project> ComputedForge::project(const forge::Repository& repository,
                                                       forge::Urgency /*urgency*/) {
  return std::make_unique<ComputedProject>(*this, repository, opened_at_);
}

forge::Repository ComputedForge::repository(int id) { return {id, fmt::format("acme/project-{}", id), 1, "main"}; }

Pull ComputedForge::pull(const forge::Repository& repository, int number) const {
  const auto name = fmt::format("{}#{}", repository.name, number);
  return {.number = number,
          .title = noise("title " + name, 50),
          .body = noise("body " + name, 400),
          .author = "alice",
          .head = commit_named(name),
          .head_branch = fmt::format("change-{}", number),
          .head_repo = repository.name,
          .commit_count = 1,
          .base = "main",
          .base_sha = tip_of_main(),
          .created_at = opened_at_,
          .updated_at = opened_at_};
}

WorkflowRun ComputedForge::run_on(const Sha& head) const {
  return {.id = 1,
          .suite_id = 1,
          .name = "pull",
          .path = ".github/workflows/pull.yml",
          .event = "pull_request",
          .head = head,
          .url = site().url + "/actions/runs/1",
          .created_at = opened_at_,
          .updated_at = opened_at_};
}

CheckRun ComputedForge::job_on(const Sha& head, std::int64_t id, Outcome outcome) const {
  return {.id = id,
          .suite_id = 1,
          .name = fmt::format("linux-gcc11 / test (default, {}, 400, linux.2xlarge)", id),
          .app = "github-actions",
          .head = head,
          .outcome = outcome,
          .url = fmt::format("{}/actions/runs/1/job/{}", site().url, id),
          .started_at = opened_at_,
          .completed_at = outcome == Outcome::pending ? Instant() : opened_at_};
}

std::unique_ptr<git::Mirrors> make_computed_mirrors() { return std::make_unique<ComputedMirrors>(); }

}  // namespace mergebot::bench
