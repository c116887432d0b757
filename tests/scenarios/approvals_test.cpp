#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

/// Somebody other than its author pushes to a PR's branch, with a commit that names `commit_author`.
void push_as(Scenario& s, int pr, const std::string& pusher, const Files& files, const std::string& commit_author) {
  const Pull pull = s.repo.pull(pr);
  auto& source = pull.from_fork ? s.repo.fork(pull.author) : s.repo;
  const Sha head =
      s.repo.write_commit({.parents = {pull.head}, .files = files, .message = "More", .author = commit_author});
  source.set_branch(pull.head_branch, head, pusher);
}

std::string ask_to_merge(Scenario& s, int pr) {
  s.run_ci(pr);
  return s.ask(pr, who::maintainer, "@mergebot merge");
}

}  // namespace

TEST_CASE("whoever really pushed a change cannot approve it") {
  const std::string route = GENERATE("unheard", "no record", "rebased since", "renamed since", "before the PR");
  CAPTURE(route);
  Scenario s;
  if (route == "before the PR") s.repo.commit("work", {{"mine.txt", "mine\n"}}, "Mine", who::reviewer);
  const int pr = s.open_pull(route == "before the PR" ? NewPull{.branch = "work"} : NewPull{.author = who::outsider});
  if (route != "before the PR") push_as(s, pr, who::reviewer, {{"mine.txt", "mine\n"}}, who::outsider);
  if (route == "unheard") s.github.webhooks().drop();
  if (route == "no record")
    s.github.traffic().inject({.method = "GET", .path = "*/activity", .status = 404, .times = 99});
  if (route == "renamed since") s.repo.push_to(pr, {{"mine.txt", File::removed()}, {"ours.txt", "mine\n"}});
  s.repo.commit("main", {{"other.txt", "other\n"}});
  if (route == "rebased since") s.repo.rebase(pr);
  s.approve(pr);

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "their own work"));
  s.approve(pr, who::maintainer);
  s.say(pr, who::maintainer, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("an approver who has changed nothing still counts") {
  const std::string deed = GENERATE("updated it", "is only named in a commit", "was overwritten");
  CAPTURE(deed);
  Scenario s;
  const int pr = s.open_pull({.files = {{"a.txt", "a\n"}}});
  const Pull first = s.repo.pull(pr);
  const Sha tip = s.repo.commit("main", {{"other.txt", "other\n"}});
  if (deed == "updated it") s.repo.merge_into(first.head_branch, tip, who::reviewer);
  if (deed == "is only named in a commit") push_as(s, pr, who::author, {{"b.txt", "b\n"}}, who::reviewer);
  if (deed == "was overwritten") {
    push_as(s, pr, who::reviewer, {{"a.txt", "better\n"}}, who::reviewer);
    s.repo.force_push(pr, first.head);
  }
  s.approve(pr);

  ask_to_merge(s, pr);
  CHECK(s.landed(pr));
}

TEST_CASE("a rebase that only drops a landed lower PR is no change") {
  const bool retargeted = GENERATE(true, false);
  Scenario s({.files = {{"a.txt", "1\n"}}});
  const int lower = s.green_pull({.files = {{"a.txt", "2\n"}}});
  const int upper = s.open_pull({.files = {{"a.txt", "3\n"}}, .base = s.repo.pull(lower).head_branch});
  s.say(lower, who::author, "@mergebot merge");
  if (retargeted) s.repo.retarget(upper, "main");
  const Sha rebased = s.repo.write_commit({.parents = {s.repo.tip("main")}, .files = {{"a.txt", "3\n"}}});
  s.repo.set_branch(s.repo.pull(upper).head_branch, rebased, who::reviewer);
  s.wait(2s);
  s.approve(upper);

  ask_to_merge(s, upper);
  CHECK(s.landed(upper));
}

TEST_CASE("a change hidden in an update of the branch is a change") {
  Scenario s;
  const int pr = s.open_pull();
  const Pull pull = s.repo.pull(pr);
  const Sha tip = s.repo.commit("main", {{"other.txt", "other\n"}});
  const Files files{{"other.txt", "other\n"}, {"hidden.txt", "x\n"}};
  s.repo.set_branch(pull.head_branch, s.repo.write_commit({.parents = {pull.head, tip}, .files = files}),
                    who::reviewer);
  s.approve(pr);

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "their own work"));
}

TEST_CASE("an approver's commits on another branch stay their own when they come into the PR") {
  const std::string route = GENERATE("retarget", "rebase");
  CAPTURE(route);
  Scenario s;
  s.repo.commit("experiment", {{"mine.txt", "mine\n"}}, "Mine", who::reviewer);
  const int pr = s.open_pull({.base = route == "retarget" ? "experiment" : "main"});
  if (route == "retarget") s.repo.retarget(pr, "main", who::reviewer);
  if (route == "rebase") s.say(pr, who::reviewer, "@mergebot rebase -b experiment");
  s.wait(2s);
  s.approve(pr);

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "their own work"));
}

TEST_CASE("asking for a review again ends a waiting merge, and withdrawing the request restores the approval") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.repo.request_review(pr, who::reviewer);
  s.settle();
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "requested again"));

  s.repo.request_review(pr, who::reviewer, false);
  s.finish_ci(run);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("what was said before a retarget that the bot never saw does not hold for the new base") {
  const bool commanded = GENERATE(false, true);
  Scenario s({.settings = commanded ? "merge: {method: push, keep_approvals: all}" : "merge: {method: push}"});
  s.repo.commit("experiment", {{"unreviewed.txt", "new\n"}});
  s.settle();
  const int pr = s.repo.open_pull({.base = "experiment"});
  s.repo.review(pr, who::reviewer, ReviewState::approved);
  if (commanded) s.repo.comment(pr, who::maintainer, "@mergebot merge");
  s.clock.advance(5s);
  s.repo.retarget(pr, "main");
  s.github.webhooks().drop();
  s.clock.advance(5s);
  s.run_ci(pr);
  if (!commanded) s.say(pr, who::author, "@mergebot merge");
  s.wait(2min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "base"));
  s.approve(pr);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a reverted change needs a new approval, by whatever way it comes back") {
  const std::string route = GENERATE("the same PR", "a revert by hand", "another PR");
  CAPTURE(route);
  Scenario s;
  const int first = s.green_pull({.files = {{"a.txt", "a\n"}}});
  int pr = first;
  if (route == "another PR") {
    s.repo.set_branch("twin", s.repo.pull(first).head);
    pr = s.approved_pull({.branch = "twin"});
  }
  s.say(first, who::author, "@mergebot merge");
  if (route == "a revert by hand") {
    s.repo.commit("main", {{"a.txt", File::removed()}}, "Undo");
    s.repo.reopen(pr, who::author);
    s.settle();
  } else {
    s.say(first, who::maintainer, "@mergebot revert -m 'it broke the build' -c weird");
  }

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "reverted"));
  s.approve(pr);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.repo.file("main", "a.txt"));
}

TEST_CASE("a rule for a dependency bot stops serving once somebody else pushes") {
  Scenario s(
      {.rules = "- {name: Bumps, patterns: ['*'], authors: [alice], min_approvals: 0, mandatory_checks_name: [pull]}"});
  const int tampered = s.open_pull();
  push_as(s, tampered, who::reviewer, {{"extra.txt", "x\n"}}, who::author);
  CHECK_THAT(ask_to_merge(s, tampered), mentions("Merge failed", "Bumps", "changed by `bob`"));

  const int plain = s.open_pull();
  ask_to_merge(s, plain);
  CHECK(s.landed(plain));
}

TEST_CASE("code owners come from the base, and may be teams or addresses") {
  const auto owners = "/web/ @acme/web\n/pay/ " + sandbox::email_of(who::maintainer) + "\n";
  Scenario s({.settings = "merge: {method: push, code_owners: true}",
              .files = {{".github/CODEOWNERS", owners}, {"CODEOWNERS", "* @nobody\n"}}});
  s.github.set_team("acme/web", {who::reviewer});
  const int pr = s.approved_pull({.files = {{"web/a", "a\n"}, {"pay/b", "b\n"}, {".github/CODEOWNERS", "\n"}}});

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "pay/b", who::maintainer) && !mentions("web/a"));
  s.approve(pr, who::maintainer);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("within the second of a revert, only the approval of a new head counts") {
  Scenario s;
  const int pr = s.merged_pull();
  s.repo.comment(pr, who::maintainer, "@mergebot revert -m 'it broke the build' -c weird");
  while (!s.repo.pull(pr).open) REQUIRE(s.step());
  const bool mended = GENERATE(true, false);
  if (mended) s.repo.push_to(pr, {{"mend.txt", "x\n"}});
  s.approve(pr);
  s.run_ci(pr);
  CHECK_THAT(ask_to_merge(s, pr), mentions(mended ? "Landed" : "before this change was reverted"));
}

TEST_CASE("a rule for a dependency bot does not serve a PR that left a base unseen") {
  Scenario s(
      {.rules = "- {name: Bumps, patterns: ['*'], authors: [alice], min_approvals: 0, mandatory_checks_name: [pull]}"});
  s.open_pull({.author = who::reviewer});
  const int pr = s.repo.open_pull({.base = "change-1"});
  s.repo.retarget(pr, "main");
  s.github.webhooks().drop();
  s.clock.advance(5s);

  CHECK_THAT(ask_to_merge(s, pr), mentions("Merge failed", "Bumps"));
}

}  // namespace mergebot::scenario
