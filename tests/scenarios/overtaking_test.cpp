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
  Scenario s;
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
  Scenario s;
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

}  // namespace mergebot::scenario
