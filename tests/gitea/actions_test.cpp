#include "gitea/actions.hpp"

#include <fmt/core.h>

#include <catch2/catch.hpp>

namespace mergebot::gitea {
namespace {

const Sha some_head(40, 'a');
const std::vector<WorkflowFile> some_workflows{{".gitea/workflows/pull.yml", "pull"},
                                               {".gitea/workflows/deep.yml", "pull / deep"},
                                               {".gitea/workflows/bare.yml", ""}};

struct Told {
  int run;
  std::string state;
  std::string description;
  std::string context = "pull / test (pull_request)";
  std::string creator = "null";
};

std::vector<Status> statuses_told(const std::vector<Told>& all) {
  std::vector<Status> statuses;
  for (const auto& told : all) {
    const rest::json::Document status(fmt::format(
        R"({{"id": {}, "status": "{}", "description": "{}", "context": "{}", "creator": {},
             "target_url": "/sub/acme/widgets/actions/runs/{}/jobs/0", "created_at": "2026-01-01T10:00:0{}+02:00"}})",
        statuses.size() + 1, told.state, told.description, told.context, told.creator, told.run, statuses.size()));
    statuses.push_back(read_status(status.root(), some_head, "https://forge.test/sub"));
  }
  return statuses;
}

std::vector<Outcome> outcomes_told(const std::vector<Told>& all) {
  std::vector<Outcome> outcomes;
  for (const auto& job : report_from_mirrors(statuses_told(all), some_workflows).check_runs)
    outcomes.push_back(job.outcome);
  return outcomes;
}

CheckRun job_as_listed(int attempt, const char* status, const char* started_at) {
  const rest::json::Document job(fmt::format(
      R"({{"id": 7, "run_id": 3, "name": "test", "head_sha": "{}", "run_attempt": {}, "status": "{}",
           "conclusion": "failure", "created_at": "2026-01-01T10:00:00Z", "started_at": "{}"}})",
      some_head, attempt, status, started_at));
  return read_job(job.root());
}

}  // namespace

TEST_CASE("each attempt at a job has its own id, from the moment that it is asked for") {
  const char* never = "1970-01-01T00:00:00Z";
  const char* noon = "2026-01-01T12:00:00Z";
  const auto first = job_as_listed(1, "completed", noon);
  const auto again = job_as_listed(1, "queued", never);
  CHECK(job_as_listed(0, "queued", never).id == first.id);
  CHECK((again.id > first.id && again.outcome == Outcome::pending && again.attempt == 2));
  CHECK(job_as_listed(2, "in_progress", noon).id == again.id);
  CHECK((attempt_with_id(again.id).job == 7 && attempt_with_id(again.id).number == 2));
}

TEST_CASE("a run's event is the one under `on:`") {
  const auto [hook, event] =
      GENERATE(table<std::string, std::string>({{"pull_request_sync", "pull_request"},
                                                {"pull_request_label", "pull_request"},
                                                {"pull_request_comment", "issue_comment"},
                                                {"pull_request_review_approved", "pull_request_review"},
                                                {"push", "push"}}));
  const rest::json::Document listed(fmt::format(
      R"({{"id": 1, "run_number": 1, "path": "pull.yml@refs/pull/12/head", "event": "{}", "head_sha": "{}", "status": "queued"}})",
      hook, some_head));
  auto run = read_run(listed.root()).run;
  CHECK(name_run(run, some_workflows));
  CHECK((run.event == event && run.pull == 12 && run.name == "pull" && run.path == ".gitea/workflows/pull.yml"));
}

TEST_CASE("mirrors tell what each run did") {
  using enum Outcome;
  using Outcomes = std::vector<Outcome>;
  CHECK(outcomes_told({{1, "pending"}, {1, "failure"}, {2, "pending"}, {2, "skipped"}}) == Outcomes{failure, skipped});
  CHECK(outcomes_told({{1, "pending"}, {1, "success", "Has been skipped"}}) == Outcomes{skipped});
  CHECK(outcomes_told({{1, "failure", "Has been cancelled"}}) == Outcomes{cancelled});
  CHECK(outcomes_told({{1, "failure"}, {1, "pending"}}) == Outcomes{pending});
  CHECK(outcomes_told({{1, "pending"}, {2, "skipped"}}) == Outcomes{pending, skipped});
  CHECK(outcomes_told({{1, "pending"}, {2, "failure"}}) == Outcomes{failure, failure});
  CHECK(outcomes_told({{1, "warning"}}) == Outcomes{failure});
  CHECK(report_from_mirrors(statuses_told({{1, "failure"}, {1, "pending"}}), {}).runs.at(0).attempt == 2);
}

TEST_CASE("a mirror's context is split by the workflows that exist") {
  const auto [context, workflow, job] =
      GENERATE(table<std::string, std::string, std::string>({{"pull / test (1, a) (push)", "pull", "test (1, a)"},
                                                             {"pull / deep / a / b (push)", "pull / deep", "a / b"},
                                                             {"/ test (push)", ".gitea/workflows/bare.yml", "test"},
                                                             {"gone / test (push)", "gone", "test"}}));
  const auto report = report_from_mirrors(statuses_told({{4, "success", "", context}}), some_workflows);
  CHECK(report.runs.at(0).name == workflow);
  CHECK(report.runs.at(0).url == "https://forge.test/sub/acme/widgets/actions/runs/4");
  CHECK(report.check_runs.at(0).name == job);
}

TEST_CASE("a person's status is no mirror, whatever it links to") {
  CHECK_FALSE(
      statuses_told({{.run = 1, .state = "success", .creator = R"({"id": 4, "login": "bob"})"}}).at(0).is_mirror());
}

TEST_CASE("protection names a job with its event") {
  CHECK(required_check("pull / test (pull_request)") == RequiredCheck{"pull / test"});
  CHECK(required_check("pull / test (linux)") == RequiredCheck{"pull / test (linux)"});
  CHECK(required_check("pull / * (push)") == RequiredCheck{"pull / *", true});
  CHECK(required_check("ci/{pr,push}/**") == RequiredCheck{"ci/*/*", true});
}

TEST_CASE("a workflow's name is read as its file is saved") {
  CHECK(workflow_name_in("\xEF\xBB\xBFname: 'pull'\r\non: push\r\n") == "pull");
  CHECK(workflow_name_in("on: push").empty());
  CHECK(workflow_name_in("name: [").empty());
}

}  // namespace mergebot::gitea
