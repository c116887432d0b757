#include <algorithm>

#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {

TEST_CASE("a revert undoes the landing, reopens the PR and tells its author") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const int pr = s.merged_pull({.title = "Add gears"});
  const Sha landed = s.repo.tip("main");

  const auto command = s.say(pr, who::reviewer, revert_it);

  const auto revert = s.repo.log("main").front();
  CHECK(revert.parents == std::vector{landed});
  CHECK(revert.title() == "Revert \"Add gears (#1)\"");
  CHECK_THAT(revert.message, mentions("This reverts commit " + landed, "Requested-by: bob", "breaks the nightly build",
                                      "#issuecomment-" + std::to_string(command)));
  CHECK(tree_listing(s, "main") == clean);
  CHECK(s.repo.pull(pr).open);
  CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK(s.state(pr) == "reverted");
  CHECK_THAT(s.last_reply(pr), mentions("@alice", revert.id, "open again"));
  const auto audit = s.audit();
  const auto entry = std::ranges::find(audit, "reverted", &AuditLine::action);
  REQUIRE(entry != audit.end());
  CHECK(entry->actor == who::reviewer);
  CHECK_THAT(entry->detail, mentions("class: nosignal", landed));

  CHECK_THAT(s.ask(pr, who::maintainer, revert_it), mentions("already reverted", revert.id, "bob"));
  CHECK(s.repo.tip("main") == revert.id);
}

TEST_CASE("a reverted PR lands and is reverted again, and an outsider's needs a new approval") {
  Scenario s;
  const int pr = s.merged_pull({.author = who::outsider});
  s.say(pr, who::reviewer, revert_it);
  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot merge"), mentions("Merge failed", "revert"));
  s.approve(pr);
  s.say(pr, who::reviewer, "@mergebot merge");
  REQUIRE(s.landings(pr).size() == 2);
  CHECK(s.labels(pr) == Strings{"Merged"});
  const Sha second = s.repo.tip("main");

  s.say(pr, who::reviewer, revert_it);

  CHECK_THAT(s.repo.log("main").front().message, mentions("This reverts commit " + second));
  CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK(s.repo.pull(pr).open);
}

TEST_CASE("a revert that is found late leaves a newer landing alone") {
  Scenario s;
  const int pr = s.merged_pull();
  s.repo.comment(pr, who::maintainer, revert_it);
  const auto late = s.github.webhooks().take();
  s.clock.advance(5s);
  s.say(pr, who::reviewer, revert_it);
  s.approve(pr);
  SECTION("by the bot") { s.say(pr, who::reviewer, "@mergebot merge"); }
  SECTION("with the button") { s.repo.merge(pr, who::maintainer); }
  REQUIRE(s.landings(pr).size() == 2);
  const Sha tip = s.repo.tip("main");

  for (const auto& delivery : late) s.github.webhooks().send(delivery);
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("landed again"));
  CHECK(s.repo.tip("main") == tip);
  s.say(pr, who::maintainer, revert_it);
  CHECK(s.repo.tip("main") != tip);
}

TEST_CASE("every kind of landing is reverted whole, whatever its files, and nothing else is") {
  const auto way = GENERATE(from_range(every_landing_way()));
  CAPTURE(way.name, way.by_button);
  Scenario s({.settings = way.settings(), .files = awkward_files()});
  const int pr = awkward_pull(s);
  const Sha before = s.repo.commit("main", {{"earlier.txt", "stays\n"}});
  land_in_way(s, pr, way);
  const Sha later = s.repo.commit("main", {{"later.txt", "stays\n"}});

  const auto reply = s.ask(pr, who::reviewer, revert_it);

  CHECK(commits_since(s, later) == 1);
  CHECK(tree_listing(s, "main") ==
        tree_listing(s, s.repo.write_commit({.parents = {before}, .files = {{"later.txt", "stays\n"}}})));
  CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK(s.state(pr) == "reverted");
  CHECK_THAT(reply, mentions(way.method == MergeMethod::push ? "open again" : "open a new PR"));
  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), mentions("already reverted", s.repo.tip("main")));
}

TEST_CASE("a revert follows a file that was renamed since") {
  const std::string lines = "two\nthree\nfour\nfive\nsix\nseven\n";
  Scenario s({.files = {{"a.txt", "one\n" + lines}}});
  const int pr = s.merged_pull({.files = {{"a.txt", "ONE\n" + lines}}});
  s.repo.commit("main", {{"a.txt", File::removed()}, {"b.txt", "ONE\n" + lines}});
  s.say(pr, who::reviewer, revert_it);
  CHECK(s.repo.file("main", "b.txt") == "one\n" + lines);
  CHECK_FALSE(s.repo.file("main", "a.txt"));
}

TEST_CASE("a squash is not taken for a rebase because of the commit below it") {
  Scenario s;
  const int lower = s.open_pull({.title = "First", .files = {{"first.txt", "1\n"}}});
  s.repo.set_branch("both", s.repo.pull(lower).head);
  const int pr = s.open_pull({.title = "Second", .files = {{"second.txt", "2\n"}}, .branch = "both"});
  SECTION("that has the same message") { s.repo.commit("main", {{"first.txt", "1\n"}, {"more.txt", "3\n"}}, "First"); }
  SECTION("that is the same change, from another PR") { s.repo.merge(lower, who::maintainer); }
  const auto before = tree_listing(s, "main");
  s.repo.merge(pr, who::maintainer, {.title = "Second"});

  s.say(pr, who::reviewer, revert_it);

  CHECK(tree_listing(s, "main") == before);
}

TEST_CASE("a PR whose head was pushed to the branch by hand is reverted whole") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const int pr = s.open_pull();
  s.repo.set_branch("main", s.push_to(pr, {{"more.txt", "2\n"}}));
  s.say(pr, who::reviewer, revert_it);
  CHECK(tree_listing(s, "main") == clean);
}

TEST_CASE("a revert that cannot be made says why and changes nothing") {
  Scenario s({.files = {{"a.txt", "1\n"}}});
  const Sha start = s.repo.tip("main");
  int pr = s.merged_pull({.files = {{"a.txt", "2\n"}}});
  const Sha landed = s.repo.tip("main");
  Strings words;
  SECTION("a conflict") {
    s.merged_pull({.files = {{"a.txt", "3\n"}}});
    s.repo.merge(s.open_pull({.files = {{"a.txt", "4\n"}}}), who::maintainer);
    words = {"`a.txt`", "commit " + s.repo.commit("main", {{"a.txt", "5\n"}}, "Tweak (#99)") + ", #3, #2.",
             "git revert " + landed};
    s.merged_pull();
  }
  SECTION("undone by hand") {
    s.repo.commit("main", {{"a.txt", "1\n"}});
    words = {"already reverted by " + s.repo.tip("main")};
  }
  SECTION("a rewritten branch") {
    s.repo.set_branch("main", s.repo.write_commit({.parents = {start}, .files = {{"a.txt", "2\n"}}}));
    words = {landed, "not on `main`"};
  }
  SECTION("a commit that only says that it is the PR") {
    pr = s.open_pull();
    s.repo.commit("main", {{"b.txt", "1\n"}}, "Change 2 (#2)\n\nPull Request resolved: " + s.repo.url() + "/pull/2");
    words = {"has not landed"};
  }
  SECTION("a PR that came in inside another") {
    pr = s.open_pull();
    s.repo.set_branch("larger", s.repo.pull(pr).head);
    s.repo.merge_into("main", s.repo.commit("larger", {{"b.txt", "1\n"}}));
    words = {"cannot tell"};
  }
  s.settle();
  const auto branches = s.repo.branches();

  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), Mentions(words));

  CHECK(s.repo.branches() == branches);
  CHECK_FALSE(includes(s.labels(pr), "Reverted"));
}

TEST_CASE("a reverted PR whose branch is gone stays closed, and the reply says what to do") {
  Scenario s;
  const int pr = s.merged_pull();
  s.repo.delete_branch("change-1");
  const auto reply = s.ask(pr, who::reviewer, revert_it);
  CHECK_THAT(reply, mentions("@alice", "would not reopen", "git revert -m 1 " + s.repo.tip("main")));
  CHECK_FALSE(s.repo.pull(pr).open);
  CHECK(s.labels(pr) == Strings{"Reverted"});
}

TEST_CASE("a revert's reason and title close nothing") {
  Scenario s;
  const int issue = s.repo.open_issue(who::author, "Gears slip");
  const int pr = s.merged_pull({.title = "Fix #1"});
  s.repo.reopen(issue, who::author);
  s.say(pr, who::reviewer, "@mergebot revert -c weird -m 'never fixed #1, and resolves: " + s.repo.url() + "/pull/2'");
  CHECK(s.state(pr) == "reverted");
  CHECK(s.repo.issue(issue).open);
  CHECK(s.repo.pull(pr).open);
}

TEST_CASE("a revert is built again when the branch moves") {
  Scenario s;
  const int pr = s.merged_pull();
  Sha rival;
  s.github.traffic().before("POST", git_push, [&] { rival = s.repo.commit("main", {{"rival.txt", "kept\n"}}); });
  s.say(pr, who::reviewer, revert_it);
  CHECK(s.repo.log("main").front().parents == std::vector{rival});
  CHECK(s.state(pr) == "reverted");
}

TEST_CASE("a revert happens once, whichever write fails just before a restart") {
  const auto [method, path] = GENERATE(table<std::string, std::string>(
      {{"POST", git_push}, {"PATCH", "*/pulls/1"}, {"POST", "*/issues/1/labels"}, {"POST", "*/issues/1/comments"}}));
  const bool took_effect = GENERATE(false, true);
  CAPTURE(path, took_effect);
  Scenario s;
  const int pr = s.merged_pull();
  const Sha landed = s.repo.tip("main");
  s.github.traffic().inject({.method = method, .path = path, .after_effect = took_effect});

  s.repo.comment(pr, who::reviewer, revert_it);
  restart_at_the_fault(s);

  CHECK(commits_since(s, landed) == 1);
  CHECK(s.replies(pr, "reverted").size() == 1);
  CHECK(s.repo.pull(pr).open);
  CHECK(s.labels(pr) == Strings{"Reverted"});
}

TEST_CASE("a revert finds a landing whose answer was lost") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});
  s.repo.comment(pr, who::reviewer, "@mergebot merge");
  while (!s.landed(pr)) REQUIRE(s.step());
  s.github.webhooks().drop();

  s.say(pr, who::reviewer, revert_it);

  CHECK(tree_listing(s, "main") == clean);
  CHECK(s.repo.pull(pr).open);
  CHECK(s.labels(pr) == Strings{"Reverted"});
}

TEST_CASE("a paused bot says that it holds a revert, and makes it afterwards") {
  Scenario s;
  const int pr = s.merged_pull();
  const Sha landed = s.repo.tip("main");
  s.set_settings("mode: paused");
  s.say(pr, who::reviewer, revert_it);
  s.wait(5min);
  CHECK(s.replies(pr, "held").size() == 1);
  CHECK(s.repo.tip("main") == landed);

  s.set_settings("mode: active");
  s.settle();

  CHECK(commits_since(s, landed) == 1);
  CHECK(s.state(pr) == "reverted");
}

TEST_CASE("a revert that needs a review opens one PR, and takes effect when that lands") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const std::string cause = GENERATE("protected", "merge_rules.yaml", "revert_max_age");
  CAPTURE(cause);
  const Files rules{{".github/merge_rules.yaml", "- {name: All, patterns: ['*'], approved_by: [bob]}\n"}};
  const int pr = s.merged_pull({.files = cause == "merge_rules.yaml" ? rules : Files{}});
  const Sha landed = s.repo.tip("main");
  if (cause == "protected") s.repo.protect("main", {.refuses_pushes = true});
  if (cause == "revert_max_age") s.clock.advance(31 * 24h);

  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), mentions("Opened #2", cause));
  CHECK_THAT(s.ask(pr, who::maintainer, revert_it), mentions("#2 is open already"));

  REQUIRE(s.repo.pulls().size() == 2);
  CHECK_THAT(s.repo.pull(2).body, mentions("Reverts #1", "nosignal", "breaks the nightly build"));
  CHECK(s.repo.tip("main") == landed);
  CHECK(s.labels(pr) == Strings{"Merged"});

  // Heard of by webhook, landed by the bot, and found by the catch-up.
  if (cause == "merge_rules.yaml") {
    land_in_way(s, 2, {"push"});
  } else {
    s.repo.merge(2, who::maintainer);
    if (cause == "revert_max_age") s.github.webhooks().drop();
    s.wait(cause == "protected" ? 1s : 120s);
  }

  CHECK(tree_listing(s, "main") == clean);
  CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK(s.repo.pull(pr).open);
  CHECK_THAT(s.last_reply(pr), mentions("@alice", s.repo.tip("main")));
}

TEST_CASE("a revert PR is opened once when an answer is lost, and anew once it has been closed") {
  Scenario s({.settings = "merge: {method: push, revert_max_age: 1s}"});
  const int pr = s.merged_pull();
  const std::string path = GENERATE(as<std::string>(), git_push, "*/pulls");
  s.github.traffic().inject({.method = "POST", .path = path, .after_effect = GENERATE(false, true)});
  s.wait(2s);
  s.say(pr, who::reviewer, revert_it);
  s.wait(5s);
  REQUIRE(s.repo.pulls().size() == 2);
  CHECK(s.repo.branches().size() == 3);
  CHECK(s.replies(pr, "#2").size() == 1);

  s.repo.close(2, who::reviewer);
  CHECK_THAT(s.ask(pr, who::reviewer, revert_it), mentions("Opened #3"));
  CHECK(s.state(pr) == "merged");
  s.repo.merge(3, who::maintainer);
  s.settle();
  CHECK(s.state(pr) == "reverted");
}

}  // namespace mergebot::scenario
