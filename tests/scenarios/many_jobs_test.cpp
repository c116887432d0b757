#include <fmt/core.h>

#include "sandbox/state.hpp"
#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

/// A merge that waits for the last of 250 jobs. Before them all, an app has passed the PR.
struct ManyJobs {
  ManyJobs() {
    s.repo.report_check({.head = head, .app = "scanner", .name = "scan", .outcome = Outcome::pending});
    std::vector<Job> jobs(250);
    for (std::size_t at = 0; at < jobs.size(); ++at) jobs[at].name = fmt::format("test ({})", at);
    jobs.back().outcome = Outcome::pending;
    run = s.run_ci(pull, jobs);
    scan = s.repo.report_check({.head = head, .app = "scanner", .name = "scan"});
    s.say(pull, who::author, "@mergebot merge");
    REQUIRE(s.state(pull) == "waiting");
  }

  [[nodiscard]] auto pages_read() const { return s.github.traffic().count("GET", "*/check-runs"); }

  Scenario s;
  int pull = s.approved_pull();
  Sha head = s.repo.pull(pull).head;
  std::int64_t run = 0;
  std::int64_t scan = 0;
};

}  // namespace

TEST_CASE("a landing reads the newest page of checks, and those with a check that can still change") {
  ManyJobs pr;
  const auto before = pr.pages_read();

  pr.s.finish_ci(pr.run);

  CHECK(pr.s.landed(pr.pull));
  CHECK(pr.pages_read() - before == 2);
}

TEST_CASE("among hundreds of jobs, what no webhook told still stops the landing") {
  ManyJobs pr;
  auto& repo = pr.s.repo;
  SECTION("an app changes its mind on the last page") {
    repo.state().checks.at(pr.scan).check.outcome = Outcome::failure;
  }
  SECTION("a new check fails") { repo.report_check({pr.head, "linter", "lint", Outcome::failure}); }
  SECTION("a status fails") { repo.set_status(pr.head, "license", Outcome::failure); }
  SECTION("a run without jobs begins, which the index lacks") {
    repo.start_run({.head = pr.head, .name = "slow", .more_to_come = true, .indexed = false});
  }
  pr.s.github.webhooks().drop();

  pr.s.finish_ci(pr.run);

  CHECK_FALSE(pr.s.landed(pr.pull));
}

TEST_CASE("among hundreds of jobs, one whose end was not heard of is read") {
  ManyJobs pr;
  pr.s.repo.report_job(pr.run, {"late", Outcome::failure});
  pr.s.github.webhooks().drop();

  pr.s.finish_ci(pr.run);

  CHECK_THAT(pr.s.last_reply(pr.pull), mentions("Merge failed", "late"));
}

}  // namespace mergebot::scenario
