#include <fmt/core.h>

#include "sandbox/past.hpp"
#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

/// One more than are asked about at once, and all at rest.
void add_idle_repositories(Scenario& s) {
  for (int added = 0; added < 50; ++added)
    sandbox::add_closed_pulls(s.github.create_repository(fmt::format("acme/idle-{}", added)), 1);
  s.clock.advance(2min);
  s.settle();
  for (int round = 0; round < 2; ++round) {
    s.clock.advance(1h);
    s.settle();
  }
}

void let_minutes_pass(Scenario& s, int minutes) {
  for (int minute = 0; minute < minutes; ++minute) s.wait(1min);
}

int rest_reads(Scenario& s) { return s.github.traffic().count("GET", "/api/v3/*"); }

}  // namespace

TEST_CASE("a landing spends a request on Reverted only if the PR has it") {
  Scenario s;
  s.merged_pull();
  CHECK(s.github.traffic().count("DELETE", "*/labels/Reverted") == 0);

  const int pr = s.green_pull();
  s.repo.add_label(pr, "Reverted");
  s.github.webhooks().drop();
  s.say(pr, who::reviewer, "@mergebot merge");
  CHECK(s.labels(pr) == Strings{"Merged"});
}

TEST_CASE("a landed PR is closed and labelled while GitHub bans comments") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.github.traffic().inject({.method = "POST",
                             .path = "*/comments",
                             .status = 403,
                             .message = "You have exceeded a secondary rate limit and have been temporarily blocked "
                                        "from content creation."});
  s.finish_ci(run);
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK_FALSE(s.repo.pull(pr).open);
  CHECK(s.replies(pr, "### Merged").empty());
  s.wait(1min);
  CHECK(s.replies(pr, "### Merged").size() == 1);
}

TEST_CASE("only a command and a landing look for an owner's files that were missing") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const auto looks = [&s] { return s.github.traffic().count("GET", "*/acme/.github"); };
  const int before = looks();
  s.approve(pr, who::maintainer);
  CHECK(looks() == before);
  s.finish_ci(run);
  CHECK(looks() == before + 1);
}

TEST_CASE("runs are not listed while news of their jobs comes in every round") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.wait(2min);
  // A full reading of a commit lists its suites too.
  const auto lone_listings = [&s] {
    return s.github.traffic().count("GET", "*/actions/runs") - s.github.traffic().count("GET", "*/check-suites");
  };
  const int listed = lone_listings();
  for (int job = 0; job < 10; ++job) {
    s.repo.report_job(run, {fmt::format("shard {}", job)});
    s.wait(30s);
  }
  CHECK(lone_listings() == listed);
  s.repo.finish_run(run);
  s.github.webhooks().drop();
  let_minutes_pass(s, 2);
  CHECK(s.landed(pr));
}

TEST_CASE("the end of a long job on trunk is found in a repository at rest") {
  Scenario s;
  const auto run = s.run_ci(s.repo.commit("main", {{"a", "1\n"}}), {{"test", Outcome::pending}});
  add_idle_repositories(s);
  s.repo.report_job(run, {"test", Outcome::failure, "FAILED t.py::test_sum - assert 3 == 4"});
  s.repo.finish_run(run);
  s.github.webhooks().drop();
  let_minutes_pass(s, 3);
  CHECK_THAT(s.read("/trunk", "/breakages/0/failure"), mentions("test_sum"));
}

TEST_CASE("an owner's many repositories are asked about together, and nothing is missed") {
  Scenario s;
  const int pr = s.green_pull();
  const auto [waiting, run] = s.waiting_pull();
  s.say(waiting, who::reviewer, "@mergebot cancel");
  add_idle_repositories(s);
  const int reads = rest_reads(s);
  const int queries = s.github.traffic().count("POST", "/api/graphql");
  s.github.revoke_tokens();
  let_minutes_pass(s, 3);
  s.restart_bot();
  s.settle();
  // A new process asks who it is, and for the owner's files.
  CHECK(rest_reads(s) - reads < 10);
  CHECK(s.github.traffic().count("POST", "/api/graphql") - queries < 6);

  const auto unheard = [&s](int minutes) {
    s.github.webhooks().drop();
    let_minutes_pass(s, minutes);
  };
  s.repo.review(pr, who::maintainer, ReviewState::approved, "@mergebot merge");
  unheard(4);
  CHECK(s.landed(pr));

  // While a merge waits, every round counts.
  s.say(waiting, who::reviewer, "@mergebot merge");
  s.repo.comment(waiting, who::reviewer, "@mergebot cancel");
  unheard(1);
  CHECK(s.state(waiting) == "cancelled");

  let_minutes_pass(s, 6);
  const auto rounds = [&s] { return s.github.traffic().count("GET", "*/issues/comments"); };
  const int at_rest = rounds();
  let_minutes_pass(s, 2);
  CHECK(rounds() == at_rest);

  s.github.traffic().inject({.method = "POST", .path = "/api/graphql", .status = 404, .times = 100});
  const auto replies = s.replies(pr).size();
  s.repo.comment(pr, who::author, "@mergebot help");
  unheard(4);
  CHECK(s.replies(pr).size() == replies + 1);
}

}  // namespace mergebot::scenario
