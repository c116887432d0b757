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

TEST_CASE("a PR that rests on commits pushed to a landed branch does not go to that branch's base") {
  Scenario s;
  const int lower = s.merged_pull();
  const auto branch = s.repo.pull(lower).head_branch;
  s.repo.commit(branch, {{"later.txt", "x\n"}});
  const int upper = s.green_pull({.base = branch});

  CHECK_THAT(s.ask(upper, who::author, "@mergebot merge"), mentions("Merge failed", "did not land"));
  CHECK_FALSE(s.landed(upper));
}

TEST_CASE("what was merged into a scratch branch is not cherry-picked") {
  Scenario s;
  s.repo.set_branch("scratch", s.repo.tip("main"));
  const int pr = s.open_pull({.base = "scratch"});
  s.repo.merge(pr, who::author);

  CHECK_THAT(s.ask(pr, who::author, "@mergebot cherry-pick --onto main -c docs"), mentions("default branch"));
  CHECK(s.repo.pulls().size() == 1);
}

TEST_CASE("a reverted PR is not rebased onto a branch that has its landing but not the revert") {
  Scenario s;
  const int pr = s.merged_pull();
  s.repo.set_branch("stable", s.repo.tip("main"));
  s.say(pr, who::maintainer, "@mergebot revert -m 'it broke the build' -c weird");
  const Sha head = s.push_to(pr, {{"fix.txt", "x\n"}});

  CHECK_THAT(s.ask(pr, who::author, "@mergebot rebase -b stable"), mentions("not yet its revert"));
  CHECK(s.repo.pull(pr).head == head);
}

TEST_CASE("a branch of the repository is rebased only for someone who could push to it") {
  Scenario s({.settings = "permissions: {rebase: [anyone]}"});
  const int pr = s.open_pull();
  const Sha head = s.repo.pull(pr).head;
  s.repo.commit("main", {{"other.txt", "x\n"}});

  CHECK_THAT(s.ask(pr, who::stranger, "@mergebot rebase"), mentions("write access"));
  CHECK(s.repo.pull(pr).head == head);
}

}  // namespace mergebot::scenario
