#include <algorithm>
#include <functional>
#include <iterator>
#include <ranges>

#include "simulation/stand_ins.hpp"

namespace mergebot::simulation {
namespace {

class HubProject final : public forge::Project {
 public:
  HubProject(const Surroundings& around, bool is_home) : around_(around), hub_(around.hub), is_home_(is_home) {}

  forge::Repository repository() override {
    return ask("repository", [&] {
      if (is_home_ && !home_tip()) throw forge::Refused(forge::Cause::not_found, "Not Found");
      return is_home_ ? hub_.home.repository : hub_.repository;
    });
  }
  forge::GitAccess git_access(const std::string& name, bool /*renew*/) override { return {name, ""}; }

  std::optional<forge::Branch> branch(const std::string& name) override {
    const auto tip = branch_tip(name);
    return tip ? std::optional(forge::Branch{*tip, is_base(name)}) : std::nullopt;
  }
  std::optional<Sha> branch_tip(const std::string& name) override {
    if (is_home_) return ask("the owner's branch_tip", [&] { return home_tip(); });
    return ask("branch_tip",
               [&] { return hub_.branches.contains(name) ? std::optional(hub_.tip(name)) : std::nullopt; });
  }
  Pushes pushes_to(const std::string& branch, Instant since) override {
    auto found = ask("pushes_to", [&] { return hub_.pushes[branch]; });
    std::erase_if(found, [&](const Push& push) { return push.time < std::chrono::floor<std::chrono::seconds>(since); });
    return found;
  }

  Role role_of(const std::string& login) override {
    return ask("role_of", [&] { return role_held_by(login); });
  }
  Strings team_members(const std::string& /*team*/) override {
    return ask("team_members", [] { return Strings{"bob", "sam"}; });
  }
  Account account(const std::string& login) override {
    return ask("account", [&] { return Account{login, 1, login, login + "@example.invalid"}; });
  }
  std::string login_of_email(const std::string& email, const Strings& /*likely*/) override {
    return ask("login_of_email", [&] { return email.substr(0, email.find('@')); });
  }

  Pull pull(int number) override {
    return ask("pull", [&] {
      auto found = hub_.pull(number);
      around_.oracle.read_pull(number);
      return found;
    });
  }
  std::vector<Pull> open_pulls(const forge::PullFilter& filter) override {
    return pulls_where("open_pulls", [&](const HostedPull& each) {
      return each.now.pull.open && (filter.base.empty() || each.now.pull.base == filter.base) &&
             (filter.head_branch.empty() || each.ref == filter.head_branch);
    });
  }
  std::vector<Pull> pulls_from_branch(const std::string& head_branch) override {
    return pulls_where("pulls_from_branch", [&](const HostedPull& each) { return each.ref == head_branch; });
  }
  std::vector<Pull> closed_pulls_into(const std::string& base, int /*most*/) override {
    return pulls_where("closed_pulls_into",
                       [&](const HostedPull& each) { return !each.now.pull.open && each.now.pull.base == base; });
  }
  std::vector<Pull> pulls_updated_since(Instant since) override {
    auto found = pulls_where("pulls_updated_since", [&](const HostedPull& each) {
      return each.now.pull.updated_at >= std::chrono::floor<std::chrono::seconds>(since);
    });
    std::ranges::stable_sort(found, std::greater{}, &Pull::updated_at);
    return found;
  }
  std::vector<Pull> pulls_of_commit(const Sha& commit) override {
    return pulls_where("pulls_of_commit", [&](const HostedPull& each) { return includes(each.brought, commit); });
  }
  std::vector<Review> reviews(int number) override {
    return ask("reviews", [&] {
      around_.oracle.read_reviews(number);
      return hub_.hosted(number).now.reviews;
    });
  }
  Timeline timeline(int number) override {
    return ask("timeline", [&] { return hub_.hosted(number).timeline; });
  }
  Pushes head_pushes(const Pull& of) override {
    return ask("head_pushes", [&] { return hub_.pushes[hub_.hosted(of.number).ref]; });
  }
  void edit_pull(int number, const forge::IssueEdit& edit) override {
    if (edit.base) {
      return tell("edit_pull", [&hub = hub_, &books = around_.oracle.books, number, base = *edit.base] {
        const auto& pull = hub.pull(number);
        if (!pull.open || pull.base == base) return;
        books.base_before_bot[number] = pull.base;
        hub.retarget(number, base, bot_login);
      });
    }
    if (!edit.open) not_modelled("edits of a PR's text");
    tell("edit_pull", [&] {
      around_.journal.note("the bot {} #{}", *edit.open ? "reopens" : "closes", number);
      hub_.set_open(number, *edit.open, bot_login);
    });
  }

  Sha merge(const forge::MergeRequest& request) override {
    around_.journal.note("the bot asks GitHub to merge #{} at {}", request.pull, short_sha(request.head));
    return write_perhaps_late("merge", [&hub = hub_, request, sequel = around_.oracle.sends_merge(request)] {
      auto commit = hub.merge(request, bot_login);
      sequel();
      return commit;
    });
  }

  Pull open_pull(const forge::NewPull& wanted) override {
    if (!wanted.head_branch.starts_with(backport_prefix)) not_modelled("revert PRs");
    return write_perhaps_late("open_pull", [&hub = hub_, &oracle = around_.oracle, wanted] {
      auto opened = hub.open_backport(wanted);
      oracle.opened(opened);
      return opened;
    });
  }

  Issue issue(int number) override {
    return ask("issue", [&] {
      if (number == hub_.outage.number) return hub_.outage;
      const auto& found = hub_.pull(number);
      return Issue{number, found.title, found.body, found.author, found.open, true, found.labels, found.updated_at};
    });
  }
  std::vector<Issue> open_issues(const std::string& /*label*/) override {
    return ask("open_issues", [&] {
      around_.oracle.read_outages();
      return hub_.outage.open ? std::vector{hub_.outage} : std::vector<Issue>();
    });
  }

  std::vector<Comment> comments(int number) override {
    return comments_where("comments", [&](const Comment& each) { return each.issue == number; });
  }
  std::vector<Comment> comments_updated_since(Instant since) override {
    return comments_where("comments_updated_since", [&](const Comment& each) {
      return each.updated_at >= std::chrono::floor<std::chrono::seconds>(since);
    });
  }
  Comment post_comment(int number, const std::string& body) override {
    return around_.wire.call({"post_comment", Channel::api, true}, [&] {
      around_.journal.note("the bot says on #{}: {}", number, one_line(body.substr(0, 240)));
      auto posted = hub_.comment(number, bot_login, body);
      around_.oracle.replied(posted);
      return posted;
    });
  }
  void edit_comment(std::int64_t id, const std::string& body) override {
    tell("edit_comment", [&] { hub_.edit_comment(id, body); });
  }
  void thumbs_up(std::int64_t comment) override {
    tell("thumbs_up", [&] { around_.oracle.reacted_to(comment); });
  }

  Strings labels() override {
    return ask("labels", [] { return Strings{blocking_label}; });
  }
  void add_labels(int number, const Strings& names) override {
    tell("add_labels", [&] {
      around_.journal.note("the bot labels #{} {}", number, join(names, ", "));
      for (const auto& name : names) hub_.set_label(number, name, true, bot_login);
    });
  }
  void remove_label(int number, const std::string& name) override {
    tell("remove_label", [&] {
      around_.journal.note("the bot takes {} off #{}", name, number);
      hub_.set_label(number, name, false, bot_login);
    });
  }

  CiReport ci(const Sha& commit) override {
    return around_.wire.call({"ci", Channel::locked_api}, [&] {
      around_.oracle.read_ci(commit);
      return hub_.actions.report_on(commit);
    });
  }
  std::vector<WorkflowRun> runs_of(const Sha& commit) override {
    return ask("runs_of", [&] { return hub_.actions.report_on(commit).runs; });
  }
  std::vector<WorkflowRun> latest_finished_runs() override {
    return ask("latest_finished_runs", [&] {
      std::vector<WorkflowRun> finished;
      for (const auto& each : hub_.actions.runs) {
        if (each.run.outcome != Outcome::pending) finished.push_back(each.run);
      }
      return finished;
    });
  }
  std::optional<Instant> earliest_check_suite(const Sha& commit) override {
    return ask("earliest_check_suite", [&] { return std::optional(hub_.first_pushed_at.at(commit)); });
  }
  /// No two jobs fail alike, so no failure can be taken for a flake or for the base's.
  bool job_log(std::int64_t job, const forge::Sink& sink) override {
    return around_.wire.call({"job_log", Channel::locked_api}, [&] {
      sink(fmt::format("FAILED test/test_widgets.py::test_case_{} - AssertionError\n", job));
      return true;
    });
  }
  std::string check_output(std::int64_t /*check_run*/) override { return ""; }
  void cancel_run(std::int64_t run) override {
    tell("cancel_run", [&] {
      for (auto& each : hub_.actions.runs) {
        if (each.run.id == run) hub_.actions.cancel(each);
      }
    });
  }
  std::vector<forge::Artifact> artifacts(std::int64_t /*run*/) override { return {}; }

  Issue open_issue(const std::string& /*title*/, const std::string& /*body*/) override { not_modelled("issues"); }
  void edit_issue(int /*number*/, const forge::IssueEdit& /*edit*/) override { not_modelled("issues"); }
  bool download_artifact(std::int64_t /*artifact*/, const forge::Sink& /*sink*/) override { not_modelled("artifacts"); }
  [[nodiscard]] bool can_rerun() const override { return true; }
  void rerun_failed_jobs(std::int64_t /*run*/) override { not_modelled("the bot's re-runs"); }
  std::vector<RequiredCheck> required_checks(const std::string& /*branch*/) override { return {}; }
  [[nodiscard]] Strings workflow_folders() const override { return {".github/workflows"}; }
  Strings disabled_workflows() override { return {}; }
  void publish_check(const forge::OwnCheck& /*check*/) override { not_modelled("the bot's check"); }

 private:
  template <typename Work>
  std::invoke_result_t<Work> ask(std::string_view name, Work work) {
    return around_.wire.call({name}, work);
  }

  /// `work` may outlive this object.
  template <typename Work>
  std::invoke_result_t<Work> write_perhaps_late(std::string_view name, const Work& work) {
    return around_.wire.call({name, Channel::api, true}, [&] {
      around_.wire.maybe_hold_back([work, &journal = around_.journal] {
        try {
          work();
        } catch (const forge::Refused& refusal) {
          journal.note("it is refused: {}", refusal.what());
        }
      });
      return work();
    });
  }

  [[nodiscard]] std::optional<Sha> home_tip() const {
    if (hub_.home.access == Access::forbidden) throw forge::Refused(forge::Cause::other, "Resource not accessible");
    return hub_.home.access == Access::granted ? std::optional(hub_.home.tip) : std::nullopt;
  }

  void tell(std::string_view name, const std::function<void()>& work) {
    around_.wire.call({name, Channel::api, true}, [&] {
      work();
      return true;
    });
  }

  std::vector<Pull> pulls_where(std::string_view name, const std::function<bool(const HostedPull&)>& wanted) {
    return ask(name, [&] {
      std::vector<Pull> found;
      for (const auto* hosted : {&hub_.backports, &hub_.pulls}) {
        for (const auto& each : std::views::reverse(*hosted)) {
          if (!wanted(each)) continue;
          around_.oracle.read_pull(each.now.pull.number);
          found.push_back(each.now.pull);
          found.back().maintainer_can_modify = false;
          found.back().commit_count = 0;
        }
      }
      return found;
    });
  }

  std::vector<Comment> comments_where(std::string_view name, const std::function<bool(const Comment&)>& wanted) {
    return ask(name, [&] {
      std::vector<Comment> found;
      std::ranges::copy_if(hub_.comments, std::back_inserter(found), wanted);
      return found;
    });
  }

  [[noreturn]] void not_modelled(const std::string& what) {
    around_.journal.fail("nothing in the simulation calls for " + what);
    throw forge::Refused(forge::Cause::not_found, "Not Found");
  }

  Surroundings around_;
  Hub& hub_;
  bool is_home_;
};

class HubForge final : public forge::Forge {
 public:
  explicit HubForge(const Surroundings& around) : around_(around) {}

  forge::Identity identity() override {
    return around_.wire.call({"identity"}, [] {
      return forge::Identity{{bot_login, 2, bot_login, "bot@example.invalid"}, "mergebot", "acme"};
    });
  }
  [[nodiscard]] forge::Site site() const override { return {"GitHub", "https://hub.invalid", "pull"}; }
  std::vector<forge::Allowance> allowances() override { return {}; }
  std::unique_ptr<forge::Project> project(const forge::Repository& repository, forge::Urgency /*urgency*/) override {
    return std::make_unique<HubProject>(around_, repository.name == around_.hub.home.repository.name);
  }

 private:
  Surroundings around_;
};

}  // namespace

std::unique_ptr<forge::Forge> make_forge(const Surroundings& around) { return std::make_unique<HubForge>(around); }

}  // namespace mergebot::simulation
