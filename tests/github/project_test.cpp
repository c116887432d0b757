#include <catch2/catch.hpp>
#include <tuple>

#include "github/scripted_github.hpp"
#include "rest/json.hpp"

namespace mergebot::testing {

using namespace std::chrono_literals;
using Catch::Contains;

namespace {

std::string in_repo(const std::string& method, const std::string& path) { return method + " " + repo_root + path; }

std::string array_of(const Strings& items) { return "[" + join(items, ",") + "]"; }

std::string last_body(const ScriptedGitHub& gh, const std::string& method, const std::string& path) {
  const auto requests = gh.client.sent(in_repo(method, path));
  return requests.empty() ? "nothing was sent" : replace_all(replace_all(requests.back().body, "\"", "'"), sha_a, "$A");
}

}  // namespace

TEST_CASE("a repository without an id is read by name") {
  ScriptedGitHub gh;
  gh.repository = {.name = "ACME/widgets"};
  gh.client.reply("GET /repos/ACME/widgets",
                  "{'id': 7, 'full_name': 'acme/widgets', 'default_branch': 'trunk', 'private': true}");
  const auto repository = gh.project()->repository();
  CHECK(std::tie(repository.id, repository.name, repository.default_branch, repository.is_private) ==
        std::tuple(7, "acme/widgets", "trunk", true));
}

TEST_CASE("a branch is found under its present name only") {
  ScriptedGitHub gh;
  const std::string branch = "{'name': 'fix/#1', 'protected': true, 'commit': {'sha': '$A'}}";
  gh.client.reply(in_repo("GET", "/branches/fix%2F%231"), branch);
  gh.client.reply(in_repo("GET", "/branches/former"), branch);
  gh.client.reply(in_repo("GET", "/branches/gone"), {{.status = GENERATE(404, 409)}});
  CHECK(gh.project()->branch("fix/#1").value().tip == sha_a);
  CHECK(gh.project()->branch("fix/#1").value().is_protected);
  CHECK_FALSE(gh.project()->branch("former"));
  CHECK(gh.project()->branch_tip("fix/#1") == sha_a);
  CHECK_FALSE(gh.project()->branch_tip("former"));
  CHECK_FALSE(gh.project()->branch_tip("gone"));
}

TEST_CASE("a role comes from its name, or else from what it allows") {
  const auto [answer, role] = GENERATE(table<std::string, Role>({
      {"{'permission': 'write', 'role_name': 'maintain'}", Role::maintain},
      {"{'permission': 'read', 'role_name': 'triage'}", Role::triage},
      {"{'permission': 'write', 'role_name': 'Release crew', 'user': {'permissions': "
       "{'admin': false, 'maintain': true, 'push': true, 'pull': true}}}",
       Role::maintain},
      {"{'permission': 'read', 'role_name': 'Sorter', 'user': {'permissions': {'triage': true, 'pull': true}}}",
       Role::triage},
      {"{'permission': 'write', 'role_name': 'Crew', 'user': null}", Role::write},
      {"{'permission': 'none', 'role_name': ''}", Role::none},
  }));
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/collaborators/ana/permission"), answer);
  CHECK(gh.project()->role_of("ana") == role);
}

TEST_CASE("unknown people have no role, no team and a plain account") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/collaborators/who/permission"), {{.status = 404}});
  gh.client.reply("GET /users/who", {{.status = 404}});
  gh.client.reply("GET /orgs/acme/teams/core/members",
                  {{.body = js("[{'id': 1, 'login': 'ana'}]")}, {.status = 404}, {.status = 403}, {.status = 500}});
  CHECK(gh.project()->role_of("who") == Role::none);
  CHECK(gh.project()->account("who").email == "who@users.noreply.forge.test");
  CHECK(gh.project()->team_members("acme/core") == Strings{"ana"});
  CHECK(gh.project()->team_members("acme/core").empty());
  CHECK(gh.project()->team_members("acme/core").empty());
  CHECK_THROWS_AS(gh.project()->team_members("acme/core"), TransientError);
}

TEST_CASE("an account is asked for once") {
  ScriptedGitHub gh;
  gh.client.reply("GET /users/ana", "{'login': 'Ana', 'id': 5000000000, 'name': ' '}");
  CHECK(gh.project()->account("ana").email == "5000000000+Ana@users.noreply.forge.test");
  CHECK(gh.project()->account("ANA").name == "Ana");
  CHECK(gh.client.count("GET /users/ana") == 1);
}

TEST_CASE("a pull request is read with its nulls") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/pulls/1"),
                  pull_json(1, "'commits': 3, 'maintainer_can_modify': true, 'draft': true,"));
  const auto open = gh.project()->pull(1);
  CHECK(std::tie(open.title, open.body, open.author, open.head, open.head_branch, open.base, open.base_sha) ==
        std::tuple("Oil the hinge", "", "bo", sha_a, "hinge", "main", sha_b));
  CHECK(open.labels == Strings{"topic: doors"});
  CHECK(open.commit_count == 3);
  CHECK((open.open && open.draft && open.maintainer_can_modify && !open.from_fork && !open.merged));
  CHECK(open.merge_commit.empty());

  gh.client.reply(in_repo("GET", "/commits/" + sha_b + "/pulls"),
                  array_of({pull_json(1, R"('state': 'closed', 'merged_at': '2027-01-02T10:00:00Z', 'user': null,
                                            'head': {'ref': 'hinge', 'sha': '$A', 'repo': null},)")}));
  const auto merged = gh.project()->pulls_of_commit(sha_b).at(0);
  CHECK((merged.merged && merged.from_fork && !merged.open));
  CHECK(std::tie(merged.author, merged.head_repo, merged.merge_commit) == std::tuple("ghost", "", sha_b));
}

TEST_CASE("pull requests from a branch leave out those from forks") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/pulls"),
                  array_of({pull_json(1), pull_json(2, "'head': {'ref': 'hinge', 'sha': '$A', 'repo': {'id': 8}},")}));
  CHECK(gh.project()->open_pulls({}).size() == 2);
  CHECK(gh.project()->open_pulls({.head_branch = "hinge", .base = "a&b"}).size() == 1);
  CHECK(gh.project()->pulls_from_branch("hinge").size() == 1);
  const auto requests = gh.client.sent(in_repo("GET", "/pulls"));
  CHECK_THAT(requests.at(1).target, Contains("base=a%26b") && Contains("head=acme%3Ahinge") && Contains("state=open"));
  CHECK_THAT(requests.at(2).target, Contains("direction=desc") && Contains("state=all"));
}

TEST_CASE("reviews come in the order of their submission, without drafts") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/pulls/1/reviews"), R"([
      {'id': 1, 'state': 'CHANGES_REQUESTED', 'user': null, 'commit_id': null, 'submitted_at': '2027-01-01T12:00:00Z'},
      {'id': 2, 'state': 'PENDING', 'user': {'login': 'cy'}},
      {'id': 3, 'state': 'APPROVED', 'user': {'login': 'ana'}, 'commit_id': '$A', 'submitted_at': '2027-01-01T11:00:00Z'}])");
  const auto reviews = gh.project()->reviews(1);
  REQUIRE(reviews.size() == 2);
  CHECK(std::tie(reviews[0].reviewer, reviews[0].state, reviews[0].commit) ==
        std::tuple("ana", ReviewState::approved, sha_a));
  CHECK(std::tie(reviews[1].reviewer, reviews[1].state) == std::tuple("ghost", ReviewState::changes_requested));
}

TEST_CASE("open issues leave out pull requests, and a label may hold a comma") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/issues"), array_of({issue_json(1), issue_json(2, "'pull_request': {},"),
                                                       issue_json(3, "'labels': ['stop, now'],")}));
  CHECK(gh.project()->open_issues("").size() == 2);
  CHECK(gh.project()->open_issues("SEV").at(0).number == 1);
  CHECK(gh.project()->open_issues("stop, now").at(0).number == 3);
  const auto requests = gh.client.sent(in_repo("GET", "/issues"));
  CHECK(query_value(requests.at(1), "labels") == "SEV");
  CHECK(query_value(requests.at(2), "labels").empty());
}

TEST_CASE("writes send only what was asked") {
  ScriptedGitHub gh;
  const auto project = gh.project();
  gh.client.reply(in_repo("PUT", "/pulls/1/merge"), "{'sha': '$B'}");
  CHECK(project->merge({.pull = 1, .head = sha_a, .method = MergeMethod::rebase, .body = "unused"}) == sha_b);
  CHECK(last_body(gh, "PUT", "/pulls/1/merge") == "{'merge_method':'rebase','sha':'$A'}");
  project->merge({.pull = 1, .head = sha_a, .title = "T"});
  CHECK(last_body(gh, "PUT", "/pulls/1/merge") ==
        "{'commit_message':'','commit_title':'T','merge_method':'squash','sha':'$A'}");

  gh.client.reply(in_repo("POST", "/pulls"), pull_json(4));
  CHECK(project->open_pull({"T", "B", "pick", "release"}).number == 4);
  CHECK(last_body(gh, "POST", "/pulls") == "{'base':'release','body':'B','head':'pick','title':'T'}");

  gh.client.reply(in_repo("PATCH", "/pulls/1"), "{}");
  project->edit_pull(1, {.open = false});
  CHECK(last_body(gh, "PATCH", "/pulls/1") == "{'state':'closed'}");

  gh.client.reply(in_repo("POST", "/issues/1/comments"), comment_json(6));
  CHECK(project->post_comment(1, "cut \xff").id == 6);
  CHECK(last_body(gh, "POST", "/issues/1/comments") == "{'body':'cut \uFFFD'}");

  gh.client.reply(in_repo("POST", "/issues/comments/6/reactions"), "{}");
  project->thumbs_up(6);
  CHECK(last_body(gh, "POST", "/issues/comments/6/reactions") == "{'content':'+1'}");

  gh.client.reply(in_repo("POST", "/issues/1/labels"), "[]");
  project->add_labels(1, {"a", "b"});
  CHECK(last_body(gh, "POST", "/issues/1/labels") == "{'labels':['a','b']}");
}

TEST_CASE("a label's name stays one segment of the path, and its absence is no error") {
  const auto [name, segment] =
      GENERATE(table<std::string, std::string>({{"ci/slow?", "ci%2Fslow%3F"}, {".", "%2E"}, {"..", "%2E%2E"}}));
  ScriptedGitHub gh;
  gh.client.reply(in_repo("DELETE", "/issues/1/labels/" + segment), {{.status = 404}});
  gh.project()->remove_label(1, name);
  gh.project()->remove_label(1, "");
  CHECK(gh.client.charged() == 1);
}

TEST_CASE("a commit's CI has its runs, check runs and statuses") {
  ScriptedGitHub gh;
  const auto commit = "/commits/" + sha_a;
  gh.client.reply(in_repo("GET", "/actions/runs"), "{'workflow_runs': " + array_of({workflow_run_json(1)}) + "}");
  gh.client.reply(in_repo("GET", commit + "/check-runs"), "{'check_runs': " + array_of({check_run_json(2)}) + "}");
  gh.client.reply(in_repo("GET", commit + "/check-suites"), "{'check_suites': []}");
  gh.client.reply(in_repo("GET", commit + "/statuses"), R"([{'id': 3, 'context': 'cla', 'state': 'error',
      'creator': {'login': 'easycla[bot]'}, 'description': null, 'created_at': '2027-01-01T10:00:00Z'}])");
  const auto report = gh.project()->ci(sha_a);
  const auto& run = report.runs.at(0);
  CHECK(std::tie(run.suite_id, run.attempt, run.outcome, run.branch) == std::tuple(31, 2, Outcome::pending, ""));
  const auto& check = report.check_runs.at(0);
  CHECK(std::tie(check.suite_id, check.app, check.outcome) == std::tuple(31, "github-actions", Outcome::success));
  CHECK(check.completed_at - check.started_at == 5min);
  const auto& status = report.statuses.at(0);
  CHECK(std::tie(status.head, status.creator, status.outcome) == std::tuple(sha_a, "easycla[bot]", Outcome::failure));
  CHECK(query_value(gh.client.sent(in_repo("GET", "/actions/runs")).at(0), "head_sha") == sha_a);
  CHECK(query_value(gh.client.sent(in_repo("GET", commit + "/check-runs")).at(0), "filter") == "all");

  gh.client.reply(in_repo("GET", "/actions/runs"), {{.status = 404}, {.status = 403}});
  CHECK(gh.project()->ci(sha_a).runs.empty());
  CHECK_THROWS_AS(gh.project()->ci(sha_a), forge::Refused);
}

TEST_CASE("the earliest check suite dates a commit") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/commits/" + sha_a + "/check-suites"), R"({'check_suites': [
      {'id': 1, 'created_at': '2027-01-02T00:00:00Z'}, {'id': 2, 'created_at': '2027-01-01T00:00:00Z'},
      {'id': 3, 'created_at': null}]})");
  gh.client.reply(in_repo("GET", "/commits/" + sha_b + "/check-suites"), "{'check_suites': []}");
  CHECK(gh.project()->earliest_check_suite(sha_a) == parse_time("2027-01-01T00:00:00Z"));
  CHECK_FALSE(gh.project()->earliest_check_suite(sha_b));
}

TEST_CASE("a check's output has its failure annotations and its text") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("GET", "/check-runs/2"),
                  R"({'output': {'title': 'Lint', 'summary': null, 'text': 'a\nb\n', 'annotations_count': 3}})");
  gh.client.reply(
      in_repo("GET", "/check-runs/2/annotations"),
      "[{'annotation_level': 'warning', 'message': 'old'}, {'annotation_level': 'failure', 'message': 'bad', "
      "'path': '.github'}, {'annotation_level': 'failure', 'message': 'unused', 'path': 'a.py'}]");
  CHECK(gh.project()->check_output(2) == "bad\na.py: unused\nLint\na\nb\n");
}

TEST_CASE("an App updates its check run until it finishes, and then makes another") {
  ScriptedGitHub gh(SignIn::app);
  gh.client.reply(in_repo("POST", "/check-runs"), "{'id': 70}");
  gh.client.reply(in_repo("PATCH", "/check-runs/70"), "{}");
  gh.project()->publish_check({sha_a, Outcome::pending, "T", "S"});
  CHECK(last_body(gh, "POST", "/check-runs") ==
        "{'head_sha':'$A','name':'mergebot','output':{'summary':'S','title':'T'},'status':'in_progress'}");

  SECTION("when the last update is answered") { gh.project()->publish_check({sha_a, Outcome::success, "T", "S"}); }
  SECTION("when its answer is lost") {
    gh.client.reply(in_repo("PATCH", "/check-runs/70"), {{.status = 0}});
    CHECK_THROWS_AS(gh.project()->publish_check({sha_a, Outcome::success, "T", "S"}), TransientError);
  }
  CHECK_THAT(last_body(gh, "PATCH", "/check-runs/70"), Contains("'conclusion':'success'"));
  CHECK(gh.client.count(in_repo("POST", "/check-runs")) == 1);

  gh.project()->publish_check({sha_a, Outcome::pending, "T", std::string(70'000, 's')});
  CHECK(gh.client.count(in_repo("POST", "/check-runs")) == 2);
  CHECK(last_body(gh, "POST", "/check-runs").size() < 65'535);
}

TEST_CASE("an account publishes a status that GitHub will take") {
  ScriptedGitHub gh;
  gh.client.reply(in_repo("POST", "/statuses/" + sha_a), "{}");
  gh.project()->publish_check({sha_a, Outcome::action_required, "\U0001F6D1 " + std::string(200, 'x'), "S"});
  const rest::json::Document status(gh.client.sent(in_repo("POST", "/statuses/" + sha_a)).at(0).body);
  CHECK(status["context"].string() == "mergebot");
  CHECK(status["state"].string() == "failure");
  CHECK(status["description"].string() == std::string(137, 'x') + "…");
}

}  // namespace mergebot::testing
