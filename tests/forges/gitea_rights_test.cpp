// What only Gitea does: rights by unit, and an API that hides much from whoever is no owner.

#include <catch2/catch.hpp>

#include "forges/worlds.hpp"

namespace mergebot::forges {

TEST_CASE_METHOD(OnGitea, "a team that only writes issues does not write") {
  gitea_server().add_user("tess");
  gitea_server().add_team("triage", {{"permission", "write"}, {"units", Strings{"repo.issues"}}}, {"tess"});
  CHECK(project->role_of("tess") == Role::read);
  CHECK(project->role_of("nobody-at-all") == Role::none);
}

TEST_CASE_METHOD(OnGitea, "an account with too few rights is told which, and still sees a failed job") {
  const Sha head = fail_on_main("boom");
  gitea_server().add_user("helper");

  repo.api(who::owner, "PUT", "/collaborators/helper", {{"permission", "write"}});
  connect_as("helper");
  CHECK_THROWS_WITH(project->role_of(who::owner), Catch::Contains("admin of the repository"));

  repo.api(who::owner, "PUT", "/collaborators/helper", {{"permission", "admin"}});
  CHECK(project->role_of(who::owner) == Role::admin);
  CHECK(project->role_of(who::outsider) == Role::read);
  CHECK_THROWS_WITH(project->role_of(who::writer), Catch::Contains("acme/core") && Catch::Contains("owner"));
  CHECK_THROWS_WITH(project->team_members("acme/core"), Catch::Contains("owner"));

  CiReport report;
  REQUIRE(eventually([&] { return (report = project->ci(head)).runs.at(0).outcome == Outcome::failure; }));
  CHECK(report.runs[0].path == ".gitea/workflows/pull.yml");
  CHECK((report.runs[0].name == "pull" && report.check_runs.at(0).name == "test" && report.statuses.empty()));
  CHECK_THROWS_WITH(project->job_log(report.check_runs[0].id, {}), Catch::Contains("owner"));

  connect_as(who::bot, {"read:repository"});
  CHECK_THROWS_WITH(project->open_issue("Red", ""), Catch::Contains("write:issue"));
}

TEST_CASE_METHOD(OnGitea, "a new repository under a former name is left alone") {
  const auto known = project->repository();
  rename(fresh_name());
  const gitea_kit::Repo newcomer(gitea_server(), known.name.substr(known.name.find('/') + 1));
  forge->project(known, forge::Urgency::normal)->open_issue("For the old one", "");
  CHECK(newcomer.api(who::owner, "GET", "/issues").empty());
}

TEST_CASE_METHOD(OnGitea, "with issues or Actions turned off there is no freeze and no workflow to wait for") {
  repo.api(who::owner, "PATCH", "", {{"has_issues", false}, {"has_actions", false}});
  commit(who::owner, "main", {{".github/workflows/pull.yml", pull_workflow}});
  CHECK(project->open_issues("").empty());
  CHECK(project->disabled_workflows() == Strings{".github/workflows/pull.yml"});
}

TEST_CASE_METHOD(OnGitea, "a newcomer's run awaits approval, and a writer's only a runner") {
  const std::string author = GENERATE(gitea_kit::who::outsider, gitea_kit::who::writer);
  const std::string job = "{runs-on: x, steps: [{run: 'true'}]}";
  const int pull = repo.open_pull(
      author, "Add CI", {{".gitea/workflows/pull.yml", "name: pull\non: pull_request\njobs: {test: " + job + "}\n"}});
  CiReport report;
  REQUIRE(eventually([&] { return !(report = project->ci(repo.head(pull))).check_runs.empty(); }));
  CHECK(report.runs.at(0).outcome == (author == gitea_kit::who::writer ? Outcome::pending : Outcome::action_required));
}

}  // namespace mergebot::forges
