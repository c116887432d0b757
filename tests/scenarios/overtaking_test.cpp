#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {

TEST_CASE("a merge that is found after its cancel does not run") {
  Scenario s;
  const int pr = s.green_pull();
  s.repo.comment(pr, who::author, "@mergebot merge");
  s.github.webhooks().drop();
  s.wait(2s);

  s.say(pr, who::author, "@mergebot cancel");
  s.wait(2min);

  CHECK_FALSE(s.landed(pr));
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "`cancel` was written after"));
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a merge that is found after a revert does not bring the change back") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const int pr = s.green_pull();
  s.repo.comment(pr, who::author, "@mergebot merge");
  s.github.webhooks().drop();
  s.say(pr, who::reviewer, "@mergebot merge");

  s.say(pr, who::maintainer, revert_it);
  s.wait(2min);

  CHECK(s.landings(pr).size() == 1);
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "#1 was reverted after"));
}

TEST_CASE("a waiting stack does not bring back a lower PR that has been reverted") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const int lower = s.green_pull();
  const auto [upper, run] = s.waiting_pull({.base = "change-1"});
  s.say(lower, who::reviewer, "@mergebot merge");
  REQUIRE(s.landed(lower));

  s.say(lower, who::maintainer, revert_it);
  s.finish_ci(run);

  CHECK(s.landings(lower).size() == 1);
  CHECK_FALSE(s.landed(upper));
  CHECK_THAT(s.last_reply(upper), mentions("Merge failed", "#1 was reverted after"));
}

TEST_CASE("a landing does not overtake a review that comes while the bot publishes its check") {
  Scenario s({.settings = "ci: {publish_check: true}"});
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"test", Outcome::failure}});
  s.github.traffic().before("POST", "*/check-runs", [&] {
    CHECK(s.state(pr) == "landing");
    s.repo.review(pr, who::reviewer, ReviewState::changes_requested);
    s.github.webhooks().deliver();
  });

  s.say(pr, who::maintainer, "@mergebot merge -f \"the test is wrong\"");

  CHECK_FALSE(s.landed(pr));
  CHECK(s.state(pr) == "failed");
}

TEST_CASE("a revert does not overtake a pause") {
  Scenario s;
  const int pr = s.merged_pull();
  const Sha landed = s.repo.tip("main");
  std::function<void()> at_each_look = [&] {
    const auto is_reverting = [](store::Db& db) { return db.any("SELECT 1 FROM tasks WHERE kind = 'revert'", {}); };
    if (!s.store().read(is_reverting)) return s.github.traffic().before("GET", "*/pulls/1", at_each_look);
    CHECK(s.api("PUT", "/settings", "mode: paused").status == 200);
  };
  at_each_look();

  s.say(pr, who::reviewer, revert_it);

  CHECK(s.repo.tip("main") == landed);
  CHECK(s.replies(pr, "held").size() == 1);
}

TEST_CASE("a landing does not overtake a cancel that is held up") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/collaborators/carol/permission", .times = 1000});
  s.say(pr, who::maintainer, "@mergebot cancel");
  s.finish_ci(run);
  s.wait(1min);
  s.github.traffic().heal();
  s.wait(3min);

  CHECK_FALSE(s.landed(pr));
  CHECK(s.state(pr) == "cancelled");
}

TEST_CASE("a base that GitHub says was just modified is tried again, and a lasting fault ends at the timeout") {
  Scenario s({.settings = "merge: {method: squash, timeout: 10m}"});
  const int lucky = s.green_pull();
  s.github.traffic().inject({.method = "PUT",
                             .path = "*/merge",
                             .status = 405,
                             .times = 5,
                             .message = "Base branch was modified. Review and try the merge again."});
  s.say(lucky, who::author, "@mergebot merge");
  s.wait(1min);
  CHECK(s.landed(lucky));

  const int unlucky = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge", .times = 1000});
  s.say(unlucky, who::author, "@mergebot merge");
  s.wait(15min);
  CHECK_THAT(s.last_reply(unlucky), mentions("Merge failed", "merge.timeout"));
  CHECK(s.labels(unlucky).empty());
}

}  // namespace mergebot::scenario
