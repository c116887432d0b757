// The bot's GitHub client and its mirrors against the sandbox, so that a scenario can trust both.

#include <catch2/catch.hpp>

#include "git/mirror.hpp"
#include "github/github.hpp"
#include "sandbox/github.hpp"
#include "support/manual_clock.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot {
namespace {

struct Connected {
  testing::TemporaryDirectory directory;
  testing::ManualClock clock;
  sandbox::GitHub site{clock, directory.path() / "github"};
  sandbox::Repo& repo = site.create_repository("acme/widgets");
  std::unique_ptr<http::Client> client = http::make_client({});
  std::unique_ptr<forge::Forge> connection = github::connect(
      {site.web_url(), site.api_url(), sandbox::app_id, sandbox::GitHub::private_key()}, *client, clock);
  std::unique_ptr<forge::Project> project = connection->project({.name = "acme/widgets"}, forge::Urgency::landing);

  ~Connected() { CHECK_THAT(site.traffic().mistakes(), Catch::Equals(Strings())); }

  git::RemoteSource remote(const std::string& name) const {
    return [this, name](bool renew) {
      const auto access = project->git_access(name, renew);
      return git::Remote{access.url, access.authorization};
    };
  }
};

forge::Sink appending_to(std::string& text) {
  return [&text](std::string_view piece) {
    text += piece;
    return true;
  };
}

}  // namespace

TEST_CASE_METHOD(Connected, "people, branches and a rename") {
  repo.set_role("carol", Role::maintain);
  repo.protect("main");
  const Sha tip = repo.commit("release/2", {{"a", "a"}});
  site.set_team("acme/core", {"bob"});
  CHECK(connection->identity().account.login == site.bot_login());
  CHECK(project->role_of("CAROL") == Role::maintain);
  CHECK(project->role_of("sam") == Role::read);
  CHECK(project->team_members("acme/core") == Strings{"bob"});
  CHECK(project->account("bob").name == "bob");
  CHECK(project->branch("main")->is_protected);
  CHECK(project->branch_tip("release/2") == tip);
  CHECK_FALSE(project->branch_tip("release"));

  repo.rename("acme/gizmos");
  clock.advance(std::chrono::hours(2));
  CHECK(project->repository().name == "acme/gizmos");
  CHECK(project->open_issue("Moved", "").number == 1);
}

TEST_CASE_METHOD(Connected, "who did what to a PR and to a branch") {
  repo.set_branch("release", repo.tip("main"));
  const int number = repo.open_pull({.author = "oscar", .from_fork = true});
  const Sha first = repo.pull(number).head;
  clock.advance(std::chrono::minutes(1));
  const Sha second = repo.fork("oscar").commit(repo.pull(number).head_branch, {{"a", "a"}}, "More", "bob");
  const Sha direct = repo.commit("release", {{"b", "b"}}, "Direct", "carol");
  repo.add_label(number, "hotfix", "dana");
  repo.set_draft(number, true);
  repo.retarget(number, "release", "carol");
  repo.request_review(number, "bob");

  const Instant now = std::chrono::floor<std::chrono::seconds>(clock.now());
  CHECK(project->timeline(number) == Timeline{{PullEventKind::labeled, now, "dana", "hotfix"},
                                              {PullEventKind::drafted, now, "oscar"},
                                              {PullEventKind::base_changed, now, "carol"},
                                              {PullEventKind::review_requested, now, "oscar", "bob"}});
  CHECK(project->pull(number).requested_reviewers == Strings{"bob"});
  CHECK(project->head_pushes(project->pull(number)) ==
        Pushes{{"", first, "oscar", now - std::chrono::minutes(1)}, {first, second, "bob", now}});
  CHECK(project->pushes_to("release", now) == Pushes{{repo.tip("main"), direct, "carol", now}});
}

TEST_CASE_METHOD(Connected, "issues, comments and labels, over several pages") {
  const int issue = project->open_issue("Trunk is red", "Since noon").number;
  for (int count = 0; count < 150; ++count) repo.comment(issue, "sam", "Me too");
  clock.advance(std::chrono::minutes(1));
  const auto own = project->post_comment(issue, "First");
  project->edit_comment(own.id, "Second");
  project->thumbs_up(own.id);
  project->add_labels(issue, {"ci: sev", "a/b"});
  project->remove_label(issue, "A/B");

  CHECK(project->comments(issue).size() == 151);
  CHECK(project->comments_updated_since(clock.now()).at(0).body == "Second");
  CHECK(repo.reactions(own.id) == Strings{"+1"});
  CHECK(project->labels() == Strings{"a/b", "ci: sev"});
  CHECK(project->open_issues("ci: sev").at(0).labels == Strings{"ci: sev"});
  CHECK(project->issue(issue).open);
  CHECK(project->issue(issue).open);
  CHECK(site.traffic().exchanges().back().status == 304);
  project->edit_issue(issue, {.open = false});
  CHECK(project->open_issues("").empty());
}

TEST_CASE_METHOD(Connected, "a PR is merged, closed and reopened by GitHub's rules") {
  const int issue = repo.open_issue("sam", "It rattles");
  repo.commit("mend", {{"a", "a"}});
  const Pull pull = project->open_pull({"Mend it", "Fixes #1", "mend", "main"});
  repo.review(pull.number, "bob", ReviewState::approved);
  CHECK(project->reviews(pull.number).at(0).commit == pull.head);
  CHECK(project->open_pulls({.head_branch = "mend"}).size() == 1);
  CHECK_THROWS_AS(project->merge({pull.number, repo.tip("main")}), forge::Refused);

  const Sha landed = project->merge({pull.number, pull.head, MergeMethod::rebase});
  CHECK(project->pulls_of_commit(landed).at(0).merge_commit == landed);
  CHECK(repo.file("main", "a") == "a");
  CHECK_FALSE(repo.issue(issue).open);
  CHECK_THROWS_AS(project->edit_pull(pull.number, {.open = true}), forge::Refused);

  const int other = repo.open_pull({.from_fork = true});
  project->edit_pull(other, {.open = false});
  project->edit_pull(other, {.open = true});
  CHECK(project->pulls_updated_since(clock.now()).size() == 2);
  repo.close(other, "alice");
  repo.force_push(other, landed);
  CHECK_THROWS_WITH(project->edit_pull(other, {.open = true}), Catch::Contains("force-pushed"));
}

TEST_CASE_METHOD(Connected, "runs, logs, artifacts and checks") {
  const Sha head = repo.tip("main");
  const auto run = repo.start_run({.head = head, .jobs = {{"build"}, {"test", Outcome::failure, "boom", {"exit 1"}}}});
  const auto artifact = repo.add_artifact(run, "reports", {{"junit.xml", "<testsuite/>"}});
  repo.set_status(head, "docs", Outcome::pending);
  const auto report = project->ci(head);
  CHECK(report.runs.at(0).outcome == Outcome::failure);
  CHECK(report.runs.at(0).event == "push");
  CHECK(report.statuses.at(0).creator == "ci[bot]");
  CHECK(project->earliest_check_suite(head) == clock.now());

  const auto job = repo.ci(head).check_runs.back().id;
  std::string log;
  CHECK(project->job_log(job, appending_to(log)));
  CHECK_THAT(log, Catch::EndsWith("Z boom\n"));
  CHECK(project->check_output(job) == "exit 1\n");
  std::string zip;
  CHECK(project->download_artifact(project->artifacts(run).at(0).id, appending_to(zip)));
  CHECK_THAT(zip, Catch::StartsWith("PK") && Catch::Contains("junit.xml"));
  repo.expire_artifact(artifact);
  CHECK_FALSE(project->download_artifact(artifact, appending_to(zip)));

  project->rerun_failed_jobs(run);
  CHECK_THROWS_AS(project->rerun_failed_jobs(run), forge::Refused);
  project->cancel_run(run);
  CHECK(repo.run(run).outcome == Outcome::cancelled);
  CHECK_NOTHROW(project->cancel_run(run));
  CHECK(project->ci(head).runs.at(0).attempt == 2);
  CHECK(project->ci(head).check_runs.size() == 4);
  project->publish_check({head, Outcome::pending, "Waiting", "For CI"});
  project->publish_check({head, Outcome::success, "Ready", "All passed"});
  CHECK(repo.ci(head).check_runs.size() == 5);
  CHECK(repo.ci(head).check_runs.back().outcome == Outcome::success);
}

TEST_CASE_METHOD(Connected, "fetches and pushes, with protection and forks") {
  const auto mirrors = git::make_mirrors({.directory = directory.path() / "mirrors"});
  const auto mirror = mirrors->open("widgets", remote(""));
  const Sha start = repo.tip("main");
  const Pull pull = repo.pull(repo.open_pull({.files = {{"a", "a"}}, .from_fork = true}));
  const Pull guarded = repo.pull(repo.open_pull({.from_fork = true, .maintainer_can_modify = false}));
  REQUIRE(mirror->fetch({pull.head, guarded.head}));
  CHECK(mirror->read_file(pull.head, "a", 10) == "a");
  CHECK_FALSE(mirror->fetch({Sha(40, 'a')}));

  auto amended = mirror->commit(pull.head);
  amended.message = "Amended\n";
  const Sha head = mirror->write_commit(amended);
  const auto push_to_fork = [&](const Pull& target) {
    return mirror->push_to(remote(target.head_repo), {{"refs/heads/" + target.head_branch, head, target.head}}).status;
  };
  CHECK(push_to_fork(guarded) == git::PushStatus::denied);
  CHECK(push_to_fork(pull) == git::PushStatus::pushed);
  CHECK(repo.pull(pull.number).head == head);

  repo.protect("main", {.refuses_pushes = true, .ruleset = GENERATE(false, true)});
  CHECK(mirror->push({{"refs/heads/main", head}, {"refs/tags/v1", head}}).status == git::PushStatus::protected_branch);
  CHECK(repo.tags().empty());
  repo.protect("main");
  CHECK(mirror->push({{"refs/heads/main", head}, {"refs/tags/v1", head}}).status == git::PushStatus::pushed);
  CHECK(repo.tags().at("v1") == head);
  CHECK(repo.pull(pull.number).merged);
  CHECK(mirror->push({{"refs/heads/main", start, head}}).status == git::PushStatus::protected_branch);
}

}  // namespace mergebot
