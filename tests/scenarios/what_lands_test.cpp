#include "sandbox/oddities.hpp"
#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* land_it = "@mergebot merge";

void approve_test_and_merge(Scenario& s, int pull) {
  s.approve(pull);
  s.run_ci(pull);
  s.say(pull, who::reviewer, land_it);
}

}  // namespace

TEST_CASE("no method lands a tip that skips CI") {
  const std::string method = GENERATE("push", "squash", "merge", "rebase");
  CAPTURE(method);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const int pr = s.open_pull({.title = "Update libfoo [skip ci]", .body = "Release 2.0 [ci skip]"});
  s.repo.push_to(pr, {{"more.txt", "x\n"}}, "More [no ci]\n\nSigned-off-by: Alice <alice@example.org>");
  approve_test_and_merge(s, pr);

  REQUIRE(s.state(pr) == "merged");
  const auto message = s.repo.log("main").front().message;
  CHECK_THAT(message, mentions("(skip ci)", "Release 2.0") && !mentions("["));
  CHECK_THAT(s.repo.git({"log", "-1", "--format=%(trailers)", "main"}), mentions("Signed-off-by: Alice"));
}

TEST_CASE("a command that comes straight after a landing is answered before the new tip is fetched") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().before("PUT", "*/merge", [&] { s.repo.comment(pr, who::reviewer, "@mergebot status"); });
  CHECK_THAT(s.ask(pr, who::reviewer, land_it), mentions("This PR landed on `main`"));
}

TEST_CASE("merge.message makes the body of the commit") {
  Scenario s({.settings = "merge: {message: 'By {{author}}, seen by {{#approvers}}{{.}}{{/approvers}}'}"});
  s.merged_pull({.body = "Left out"});
  CHECK_THAT(s.repo.log("main").front().message,
             mentions("By alice, seen by bob", "Approved by: ") && !mentions("Left out"));
}

TEST_CASE("a cherry-pick lands with its author and message, and its branch goes") {
  const std::string method = GENERATE("push", "squash");
  CAPTURE(method);
  Scenario s({.settings = "merge: {branches: [release], method: " + method + "}"});
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.merged_pull({.title = "fix: round the total", .body = "Half to even."});
  s.say(pr, who::reviewer, "@mergebot cherry-pick --onto release -c docs");
  REQUIRE(s.repo.pull(2).title == "fix: round the total [release]");
  approve_test_and_merge(s, 2);

  const auto picked = s.repo.log("release").front();
  CHECK_THAT(picked.author_email, mentions(who::author));
  CHECK_THAT(picked.message, mentions("Half to even.", "cherry picked from commit " + s.repo.tip("main")));
  CHECK(s.repo.tip(s.repo.pull(2).head_branch).empty());
}

TEST_CASE("a landing that the forge put on another base is undone, whatever the settings say") {
  Scenario s({.settings = "merge: {method: squash}"});
  s.repo.set_branch("release", s.repo.tip("main"));
  const auto clean = tree_listing(s, "release");
  const int pr = s.green_pull();
  s.github.traffic().before("PUT", "*/merge", [&] { s.repo.retarget(pr, "release"); });
  if (GENERATE(false, true)) s.github.traffic().inject({.method = "PUT", .path = "*/merge", .after_effect = true});
  s.say(pr, who::reviewer, land_it);
  s.wait(5s);

  CHECK(s.repo.log("main..release").size() == 2);
  CHECK(tree_listing(s, "release") == clean);
  CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK_THAT(s.last_reply(pr), mentions("reverted on `release`", "approved and tested for main"));
}

TEST_CASE("what a person merges into another base stays, though the bot's request was in doubt") {
  Scenario s({.settings = "merge: {method: squash}"});
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge"});
  s.repo.comment(pr, who::reviewer, land_it);
  while (!s.github.traffic().unmet().empty()) REQUIRE(s.step());
  s.repo.retarget(pr, "release");
  const auto merged = s.repo.merge(pr, who::maintainer);
  s.wait(5s);
  CHECK(s.repo.tip("release") == merged);
}

TEST_CASE("a revert for a branch on which the bot may not merge, or of its settings, is a PR") {
  Scenario s;
  const std::string base = GENERATE("release", "main");
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.open_pull({.files = {{".github/mergebot.yaml", "mode: active\n"}}, .base = base});
  const auto tip = s.repo.merge(pr, who::maintainer);
  CHECK_THAT(s.ask(pr, who::reviewer, revert_it),
             mentions("Opened #2", base == "main" ? "mergebot.yaml" : "merge.branches"));
  CHECK(s.repo.tip(base) == tip);
}

TEST_CASE("a revert made by hand is pointed to, and is not carried to a release") {
  Scenario s({.files = {{"a.txt", "1\n"}}});
  s.repo.set_branch("release", s.repo.tip("main"));
  const int pr = s.merged_pull({.files = {{"a.txt", "2\n"}}});
  const auto by_hand = s.repo.commit("main", {{"a.txt", "1\n"}, {"b.txt", "also\n"}}, "Back out");
  if (GENERATE(false, true)) s.repo.commit("main", {{"a.txt", "3\n"}});

  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), mentions("already reverted by " + by_hand));
  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot cherry-pick --onto release -c docs"), mentions("@bob", by_hand));
  s.repo.commit("main", {{"a.txt", "2\n"}}, "Once more");
  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), mentions("was reverted on `main`"));
}

TEST_CASE("a stack is reverted on a default branch that has been renamed") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const int lower = s.green_pull();
  s.say(s.green_pull({.base = "change-1"}), who::reviewer, land_it);
  s.repo.rename_default_branch("trunk");
  s.say(lower, who::reviewer, revert_it);
  CHECK(tree_listing(s, "trunk") == clean);
  CHECK(s.repo.tip("main").empty());
}

TEST_CASE("cancel and status on a lower PR know the merge above it") {
  Scenario s;
  const int lower = s.green_pull();
  const auto [upper, run] = s.waiting_pull({.base = "change-1"});
  CHECK_THAT(s.ask(lower, who::author, "@mergebot status"), mentions("merge of #2"));
  CHECK_THAT(s.ask(lower, who::author, "@mergebot cancel"),
             mentions("Merge cancelled", "#2") && !mentions("nothing to"));
  s.finish_ci(run);
  CHECK(s.state(upper) == "cancelled");
  CHECK_FALSE(s.landed(lower));
}

TEST_CASE("a branch that PRs are merged into is neither part of a stack nor rebased") {
  Scenario s;
  s.repo.set_branch("develop", s.repo.tip("main"));
  s.repo.merge(s.repo.open_pull({.base = "develop"}), who::maintainer);
  s.github.webhooks().drop();
  const int promotion = s.green_pull({.branch = "develop"});
  const int pr = s.green_pull({.base = "develop"});
  const auto tip = s.repo.commit("main", {{"other.txt", "x\n"}});

  CHECK_THAT(s.ask(pr, who::reviewer, land_it), mentions("Merge failed", "develop"));
  CHECK_THAT(s.ask(promotion, who::reviewer, "@mergebot rebase"), mentions("never rewrites"));
  CHECK(s.repo.tip("main") == tip);
}

TEST_CASE("one of the forge's own stacks may have several authors") {
  Scenario s;
  const int lower = s.green_pull({.author = who::maintainer});
  const int upper = s.green_pull({.base = "change-1"});
  CHECK_THAT(s.ask(upper, who::reviewer, land_it), mentions("Merge failed"));
  sandbox::oddities(s.repo).stack_bases = {{lower, "main"}, {upper, "main"}};
  s.say(upper, who::reviewer, land_it);
  CHECK(s.landed(lower));
  CHECK(s.landed(upper));
}

TEST_CASE("a PR above a landed one lands with its own change alone, however it was moved") {
  const std::string move = GENERATE("retarget", "rebase");
  const bool by_button = GENERATE(false, true);
  CAPTURE(move, by_button);
  Scenario s({.files = {{"a.txt", "1\n"}}});
  const int lower = s.open_pull({.files = {{"a.txt", "2\n"}, {"shim.txt", "for now\n"}}});
  s.push_to(lower, {{"a.txt", "3\n"}});
  const int upper = s.green_pull({.files = {{"a.txt", "4\n"}, {"shim.txt", File::removed()}}, .base = "change-1"});
  land_in_way(s, lower, {"push", by_button ? MergeMethod::squash : MergeMethod::push, by_button});
  if (move == "retarget") {
    s.repo.retarget(upper, "main");
    s.settle();
    CHECK_THAT(s.ask(upper, who::reviewer, land_it), mentions("commits of #1", "rebase"));
  }
  REQUIRE_THAT(s.ask(upper, who::reviewer, "@mergebot rebase -b main"), mentions("Rebased"));
  approve_test_and_merge(s, upper);

  CHECK(s.repo.file("main", "a.txt") == "4\n");
  CHECK_FALSE(s.repo.file("main", "shim.txt"));
  s.say(lower, who::reviewer, revert_it);
  CHECK(s.repo.file("main", "a.txt") == "1\n");
}

TEST_CASE("a retargeted PR needs no rebase if its merge is its own change") {
  Scenario s;
  const int lower = s.green_pull();
  const int upper = s.open_pull({.base = "change-1"});
  s.say(lower, who::reviewer, land_it);
  s.repo.retarget(upper, "main");
  s.settle();
  approve_test_and_merge(s, upper);
  CHECK(s.landed(upper));
}

TEST_CASE("a retargeted PR does not undo its own deletion when the lower PR is rebased and then lands") {
  Scenario s;
  const int lower = s.green_pull({.files = {{"old.txt", "x\n"}, {"kept.txt", "x\n"}}});
  const int upper = s.open_pull({.files = {{"old.txt", File::removed()}, {"new.txt", "x\n"}}, .base = "change-1"});
  s.repo.retarget(upper, "main");
  s.settle();
  s.repo.commit("main", {{"other.txt", "x\n"}});
  s.repo.rebase(lower);
  s.run_ci(lower);
  s.say(lower, who::reviewer, land_it);
  REQUIRE(s.landed(lower));

  approve_test_and_merge(s, upper);

  CHECK_THAT(s.last_reply(upper), mentions("Merge failed", "still holds the commits of #1"));
}

TEST_CASE("an upper PR does not lose its deletion when the lower one is rebased under it") {
  Scenario s;
  const bool deletes = GENERATE(true, false);
  const int lower = s.green_pull({.files = {{"old.txt", "x\n"}, {"kept.txt", "x\n"}}});
  Files own{{"new.txt", "x\n"}};
  if (deletes) own.emplace("old.txt", File::removed());
  const int upper = s.open_pull({.files = own, .base = "change-1"});
  s.repo.commit("main", {{"other.txt", "x\n"}});
  s.repo.rebase(lower);
  s.run_ci(lower);

  approve_test_and_merge(s, upper);

  CHECK_THAT(s.last_reply(upper), mentions(deletes ? "no longer has" : "Landed"));
}

TEST_CASE("a push to a lower PR that is heard of while the stack is being read stops the landing") {
  Scenario s;
  const int lower = s.green_pull();
  const auto [upper, run] = s.waiting_pull({.base = "change-1"});
  s.github.traffic().before("GET", "*/pulls/1/reviews", [&] {
    s.repo.push_to(lower, {{"late.txt", "x\n"}});
    s.github.webhooks().deliver();
  });

  s.finish_ci(run);

  CHECK(s.state(upper) == "failed");
}

}  // namespace mergebot::scenario
