#include "scenario_kit/scenario.hpp"

/// An approval or a command holds for what its writer saw, and for nothing else.
namespace mergebot::scenario {

TEST_CASE("rewinding the base of a stacked PR does not pass off more code as approved") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  const int lower = s.green_pull({.files = {{"lower.txt", "x\n"}}});
  const Sha reviewed = s.repo.pull(lower).head;
  s.push_to(lower, {{"smuggled.txt", "x\n"}});
  const int upper = s.green_pull({.files = {{"upper.txt", "x\n"}}, .base = s.repo.pull(lower).head_branch});
  s.repo.force_push(lower, reviewed);
  s.settle();

  CHECK_THAT(s.ask(upper, who::author, "@mergebot merge"), mentions("Merge failed", "approv"));
  CHECK_FALSE(s.repo.file("main", "smuggled.txt"));
}

TEST_CASE("a head that was pushed back after the command is not the command's") {
  Scenario s;
  const int pr = s.green_pull();
  const Sha first = s.repo.pull(pr).head;
  s.push_to(pr, {{"fix.txt", "x\n"}});
  s.repo.comment(pr, who::maintainer, "@mergebot merge");
  const auto command = s.github.webhooks().take();
  s.clock.advance(5s);
  s.repo.force_push(pr, first);
  s.github.webhooks().drop();
  s.github.webhooks().send(command.at(0));
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "newer"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("merge -i that is found late ignores only what had failed when it was written") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"old", Outcome::failure}, {"later", Outcome::pending}});
  s.repo.comment(pr, who::maintainer, "@mergebot merge -i");
  s.github.webhooks().drop();
  s.clock.advance(5s);
  s.finish_ci(run, Outcome::failure);
  s.wait(2min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "pull / later"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("dismissing a review of which the bot never heard does not run its command") {
  Scenario s;
  const int pr = s.green_pull();
  const auto review = s.repo.review(pr, who::maintainer, ReviewState::approved, "@mergebot merge");
  s.github.webhooks().drop();
  s.repo.dismiss(pr, review, who::maintainer);
  s.wait(2min);

  CHECK_FALSE(s.landed(pr));
  CHECK_THAT(s.last_reply(pr), mentions("say it again"));
}

}  // namespace mergebot::scenario
