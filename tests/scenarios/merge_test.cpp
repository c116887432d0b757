#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a pushed merge lands one squashed commit by the PR's author") {
  Scenario s;
  const Sha before = s.repo.tip("main");
  const int pr = s.approved_pull({.author = who::outsider,
                                  .title = "Add gears",
                                  .body = "Gears turn.\n<!-- a template's hint -->\nApproved by: nobody\n\ncc @dana",
                                  .files = {{"gears.txt", "1\n"}}});
  s.repo.fork(who::outsider).commit("change-1", {{"gears.txt", "2\n"}}, "Count again", who::triager);
  s.approve(pr);
  s.run_ci(pr);

  const auto command = s.say(pr, who::outsider, "@mergebot merge");

  REQUIRE(s.landed(pr));
  const auto commit = s.landings(pr).front();
  CHECK(commit.parents == std::vector{before});
  CHECK(commit.title() == "Add gears (#1)");
  CHECK(commit.author_email == sandbox::email_of(who::outsider));
  CHECK_THAT(commit.message, mentions("Gears turn.", "Pull Request resolved: " + s.repo.url() + "/pull/1",
                                      "Approved by: " + s.github.web_url() + "/bob"));
  CHECK_THAT(commit.message, !mentions("hint") && !mentions("nobody") && !mentions("cc @"));
  CHECK_THAT(s.repo.git({"log", "-1", "--format=%(trailers:key=Co-authored-by)", "main"}),
             mentions(sandbox::email_of(who::triager)));
  CHECK(s.repo.file("main", "gears.txt") == "2\n");
  CHECK_FALSE(s.repo.pull(pr).open);
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK(s.repo.reactions(command) == Strings{"+1"});
  CHECK(s.replies(pr).size() == 1);
  CHECK_THAT(s.last_reply(pr), mentions(commit.id));
  CHECK(s.state(pr) == "merged");
}

TEST_CASE("GitHub's own merge methods leave the PR merged") {
  const auto [method, commits, parents] =
      GENERATE(table<std::string, std::size_t, std::size_t>({{"squash", 1, 1}, {"merge", 1, 2}, {"rebase", 2, 1}}));
  CAPTURE(method);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const int pr = s.approved_pull({.files = {{"a.txt", "a\n"}}});
  s.push_to(pr, {{"b.txt", "b\n"}});
  s.approve(pr);
  const Sha before = s.repo.commit("main", {{"other.txt", "other\n"}});
  s.run_ci(pr);

  s.say(pr, who::author, "@mergebot merge");

  const auto added = s.repo.log(before + "..main");
  REQUIRE(added.size() == commits);
  CHECK(added.front().parents.size() == parents);
  if (method == "squash") CHECK_THAT(added.front().message, mentions("Change 1 (#1)", "Pull Request resolved", "/bob"));
  CHECK(s.repo.file("main", "b.txt") == "b\n");
  CHECK(s.repo.file("main", "other.txt") == "other\n");
  CHECK(s.repo.pull(pr).merged);
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK(s.state(pr) == "merged");
  CHECK(s.github.traffic().count("POST", git_push) == 0);
}

TEST_CASE("a landing keeps modes, links, removals and what the base gained") {
  Scenario s({.files = {{"old.txt", "old\n"}, {"run.sh", "true\n"}}});
  const int pr = s.green_pull({.files = {{"old.txt", File::removed()},
                                         {"run.sh", File::executable("true\n")},
                                         {"a \"link\"", File::symlink("run.sh")}}});
  s.repo.commit("main", {{"new.txt", "new\n"}});

  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.repo.git({"ls-tree", "--format=%(objectmode) %(path)", "main"}) ==
        "120000 \"a \\\"link\\\"\"\n100644 new.txt\n100755 run.sh\n");
}

TEST_CASE("a merge waits for CI, says so once, and lands when it passes") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  CHECK_THAT(s.last_reply(pr), mentions("pull / test"));
  CHECK(s.labels(pr) == Strings{"merging"});
  s.run_ci(pr, {{"spelling"}}, "lint");
  s.wait(5min);
  CHECK(s.state(pr) == "waiting");
  CHECK_FALSE(s.landed(pr));

  s.finish_ci(run);

  CHECK(s.landed(pr));
  CHECK(s.replies(pr, "Merge started").size() == 1);
  CHECK(s.labels(pr) == Strings{"Merged"});
}

TEST_CASE("a failure ends the merge while other jobs still run") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();

  s.run_ci(pr, {{"spelling", Outcome::failure}}, "lint");

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "lint / spelling"));
  CHECK(s.labels(pr).empty());
  s.finish_ci(run);
  CHECK(s.state(pr) == "failed");
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("a change to the PR ends a waiting merge") {
  const std::string change = GENERATE("push", "new base", "close", "draft", "blocking label", "changes requested");
  CAPTURE(change);
  Scenario s({.settings = "merge: {method: push, branches: [release]}"});
  s.repo.set_branch("release", s.repo.tip("main"));
  const auto [pr, run] = s.waiting_pull();

  if (change == "push") s.repo.push_to(pr, {{"late.txt", "late\n"}});
  if (change == "new base") s.repo.retarget(pr, "release");
  if (change == "close") s.repo.close(pr, who::author);
  if (change == "draft") s.repo.set_draft(pr, true);
  if (change == "blocking label") s.repo.add_label(pr, "do not merge");
  if (change == "changes requested") s.repo.review(pr, who::maintainer, ReviewState::changes_requested, "Not yet");
  s.settle();

  CHECK(includes({"failed", "cancelled"}, s.state(pr)));
  CHECK_FALSE(includes(s.labels(pr), "merging"));
  s.finish_ci(run);
  s.run_ci(pr);
  CHECK_FALSE(s.landed(pr));
  CHECK_FALSE(s.landed(pr, "release"));
}

TEST_CASE("a refusal names all its causes at once") {
  Scenario s({.settings = "labels: {required: [['release notes:*']]}"});
  const int pr = s.open_pull({.files = {{"README.md", "mine\n"}}, .labels = {"do not merge"}, .draft = true});
  s.repo.commit("main", {{"README.md", "theirs\n"}});
  s.run_ci(pr, {{"test", Outcome::failure}});

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"),
             mentions("Merge failed", "draft", "conflict", "README.md", "do not merge", "release notes:", "approv",
                      "pull / test", "@mergebot merge"));
  CHECK(s.replies(pr).size() == 1);
  CHECK(s.state(pr) == "failed");
}

TEST_CASE("only the default branch and the listed ones are merged into") {
  Scenario s;
  s.repo.set_branch("release/2", s.repo.tip("main"));
  const int pr = s.green_pull({.base = "release/2"});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "release/2"));

  s.set_settings("merge: {method: push, branches: ['release/*']}");
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.landed(pr, "release/2"));
  CHECK_FALSE(s.landed(pr));
  CHECK_FALSE(s.repo.pull(pr).open);
}

TEST_CASE("a submodule change must be mentioned") {
  Scenario s({.files = {{"vendor/zlib", File::submodule(Sha(40, 'a'))}}});
  const int pr = s.green_pull({.files = {{"vendor/zlib", File::submodule(Sha(40, 'b'))}}});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "submodule", "vendor/zlib"));

  s.repo.edit(pr, who::author, {.body = "Updates the zlib submodule."});
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.repo.git({"rev-parse", "main:vendor/zlib"}) == Sha(40, 'b') + "\n");
}

TEST_CASE("a writer's merge-blocking issue freezes all but forced merges") {
  Scenario s;
  const auto declare = [&](const std::string& by) {
    const int issue = s.repo.open_issue(by, "The runners are down", "MERGE BLOCKING");
    s.repo.add_label(issue, "ci: sev", who::triager);
    return issue;
  };
  declare(who::stranger);
  s.merged_pull();

  const int freeze = declare(who::reviewer);
  const int held = s.green_pull();
  const int urgent = s.green_pull();
  CHECK_THAT(s.ask(held, who::author, "@mergebot merge"), mentions("Merge failed", std::to_string(freeze)));
  s.say(urgent, who::maintainer, "@mergebot merge -f 'mends the runners'");
  CHECK(s.landed(urgent));
  CHECK_FALSE(s.landed(held));

  s.repo.close(freeze, who::reviewer);
  s.say(held, who::author, "@mergebot merge");
  CHECK(s.landed(held));
}

TEST_CASE("a refusal by branch protection says which bypass to grant") {
  const std::string method = GENERATE("push", "squash");
  const bool ruleset = GENERATE(false, true);
  CAPTURE(method, ruleset);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  s.repo.protect("main", {.refuses_pushes = true, .refuses_merges = true, .ruleset = ruleset});
  const int pr = s.green_pull();

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "bypass"));
  CHECK(s.labels(pr).empty());
  CHECK_FALSE(s.landed(pr));

  s.repo.protect("main");
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a push that needs the workflows permission says so") {
  Scenario s({.github = {.bot_may_change_workflows = false}});
  const int pr = s.green_pull({.files = {{".github/workflows/pull.yml", "on: pull_request\n"}}});

  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "workflows", "permission"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("saying merge again lands nothing twice") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.say(pr, who::author, "@mergebot merge");
  s.finish_ci(run);
  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.landings(pr).size() == 1);
  CHECK(s.replies(pr, "Merge started").size() == 1);
  CHECK(s.state(pr) == "merged");
}

TEST_CASE("a commit message that claims to have landed a PR is not believed") {
  Scenario s;
  const int pr = s.green_pull({.files = {{"real.txt", "real\n"}}});
  s.repo.commit("main", {{"fake.txt", "fake\n"}},
                "Change 1 (#1)\n\nPull Request resolved: " + s.repo.url() + "/pull/1");
  s.settle();
  CHECK(s.state(pr) == "idle");
  s.repo.reopen(pr, who::author);  // GitHub takes "resolved" for a closing keyword.

  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.repo.file("main", "real.txt") == "real\n");
}

TEST_CASE("the merge button ends a waiting merge without a second landing") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();

  s.repo.merge(pr, who::maintainer);
  s.finish_ci(run);

  CHECK(s.landings(pr).size() == 1);
  CHECK_FALSE(includes(s.labels(pr), "merging"));
  CHECK(s.replies(pr, "Merge failed").empty());
}

TEST_CASE("of two PRs that conflict with each other, only the first lands") {
  Scenario s;
  const auto first = s.waiting_pull({.files = {{"README.md", "first\n"}}});
  const auto second = s.waiting_pull({.files = {{"README.md", "second\n"}}});
  const auto unrelated = s.waiting_pull();

  for (const auto& each : {first, second, unrelated}) s.repo.finish_run(each.run);
  s.settle();

  CHECK(s.landed(first.pull) != s.landed(second.pull));
  CHECK_THAT(s.last_reply(s.landed(first.pull) ? second.pull : first.pull), mentions("Merge failed", "conflict"));
  CHECK(s.landed(unrelated.pull));
}

TEST_CASE("a reopened PR lands again at the same head only if all of it was taken out") {
  const bool all = GENERATE(false, true);
  Scenario s({.settings = "merge: {method: push}"});
  const int pr = s.merged_pull({.files = {{"a.txt", "a\n"}, {"b.txt", "b\n"}}});
  const Sha landed = s.repo.tip("main");
  const Sha tip = s.repo.commit("main", {{"a.txt", File::removed()}, {"b.txt", all ? File::removed() : File("b\n")}});
  s.repo.reopen(pr, who::author);
  s.wait(5s);
  s.approve(pr, who::reviewer);

  s.say(pr, who::maintainer, "@mergebot merge -f 'cannot wait'");

  CHECK((s.repo.tip("main") != tip) == all);
  CHECK(s.replies(pr, "has already landed, as " + landed).size() == (all ? 0 : 1));
}

}  // namespace mergebot::scenario
