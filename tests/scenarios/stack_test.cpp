#include <fmt/core.h>

#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {
namespace {

enum class StackKind { plain, ghstack };

/// Each layer adds a file of its own, and edits the line that the one below wrote.
Files layer_files(int layer) {
  return {{fmt::format("layer_{}.txt", layer), "new\n"}, {"height.txt", fmt::format("{}\n", layer)}};
}

std::string layer_branch(int layer, const std::string& part) { return fmt::format("gh/alice/{}/{}", layer, part); }

std::string orig_message(const Scenario& s, int pull) {
  return fmt::format("Change {0}\n\nghstack-source-id: {1}\nPull Request resolved: {2}/pull/{0}\n", pull,
                     std::string(40, 'a'), s.repo.url());
}

/// `orig` holds the author's own commits. `base` is a commit of ghstack's with the tree of the one below, and `head`
/// is the layer on top of that, so no PR's branches hold a commit of another's.
void submit_ghstack(Scenario& s, int height) {
  const Sha trunk = s.repo.tip("main");
  Sha orig = trunk;
  for (int layer = 1; layer <= height; ++layer) {
    const Sha base =
        s.repo.write_commit({.parents = {trunk},
                             .message = fmt::format("Update {} (base update)\n\n[ghstack-poisoned]", layer),
                             .tree = s.repo.log(orig).front().tree});
    orig = s.repo.write_commit({.parents = {orig}, .files = layer_files(layer), .message = orig_message(s, layer)});
    s.repo.set_branch(layer_branch(layer, "base"), base);
    s.repo.set_branch(layer_branch(layer, "orig"), orig);
    s.green_pull(
        {.files = layer_files(layer), .base = layer_branch(layer, "base"), .branch = layer_branch(layer, "head")});
  }
}

/// PRs 1 to `height`, lowest first, approved and green.
void open_stack(Scenario& s, StackKind kind, int height) {
  if (kind == StackKind::ghstack) return submit_ghstack(s, height);
  for (int layer = 1; layer <= height; ++layer) {
    s.green_pull({.files = layer_files(layer), .base = layer == 1 ? "main" : fmt::format("change-{}", layer - 1)});
  }
}

Strings titles_since(const Scenario& s, const Sha& start) {
  Strings titles;
  for (const auto& commit : s.repo.log(start + "..main")) titles.insert(titles.begin(), commit.title());
  return titles;
}

int pushes_so_far(const Scenario& s) { return s.github.traffic().count("POST", git_push); }

}  // namespace

TEST_CASE("a stack lands in one push, one commit each, without the PRs above") {
  Scenario s({.settings = "merge: {method: squash}"});
  open_stack(s, GENERATE(StackKind::plain, StackKind::ghstack), 3);
  const Sha start = s.repo.commit("main", {{"other.txt", "moved on\n"}});

  s.say(2, who::reviewer, "@mergebot merge");

  REQUIRE(titles_since(s, start) == Strings{"Change 1 (#1)", "Change 2 (#2)"});
  CHECK(pushes_so_far(s) == 1);
  CHECK(s.repo.git({"diff", "--name-only", start, "main~1"}) == "height.txt\nlayer_1.txt\n");
  CHECK(s.repo.git({"diff", "--name-only", "main~1", "main"}) == "height.txt\nlayer_2.txt\n");
  for (const int pr : {1, 2}) {
    CHECK_FALSE(s.repo.pull(pr).open);
    CHECK(s.labels(pr) == Strings{"Merged"});
  }
  CHECK(s.repo.pull(3).open);

  s.say(3, who::reviewer, "@mergebot merge");

  CHECK(titles_since(s, start) == Strings{"Change 1 (#1)", "Change 2 (#2)", "Change 3 (#3)"});
  CHECK(s.repo.file("main", "height.txt") == "3\n");
}

TEST_CASE("a stack is not pushed while a request to merge its lowest PR may still arrive") {
  Scenario s({.settings = "merge: {method: squash}"});
  open_stack(s, StackKind::plain, 2);
  s.github.traffic().inject({.method = "PUT", .path = "*/pulls/1/merge", .times = 100});
  s.say(1, who::reviewer, "@mergebot merge");

  s.say(1, who::reviewer, "@mergebot cancel");
  s.say(2, who::reviewer, "@mergebot merge");
  s.wait(2min);
  CHECK(pushes_so_far(s) == 0);

  s.github.traffic().heal();
  s.wait(5min);
  CHECK(s.landed(1));
  CHECK(s.landed(2));
}

TEST_CASE("what stops a lower PR stops its stack") {
  Scenario s;
  open_stack(s, GENERATE(StackKind::plain, StackKind::ghstack), 2);
  const Sha start = s.repo.tip("main");
  SECTION("its review") {
    s.repo.review(1, who::reviewer, ReviewState::changes_requested);
    s.say(2, who::reviewer, "@mergebot merge");
  }
  SECTION("its closing") {
    s.repo.close(1, who::author);
    s.say(2, who::reviewer, "@mergebot merge");
  }
  SECTION("a push to it while the merge waits") {
    const auto run = s.run_ci(2, {{"test", Outcome::pending}});
    REQUIRE_THAT(s.ask(2, who::reviewer, "@mergebot merge"), mentions("Merge started"));
    s.run_ci(s.push_to(1, {{"late.txt", "late\n"}}));
    s.finish_ci(run);
  }
  CHECK_THAT(s.last_reply(2), mentions("Merge failed", "#1"));
  CHECK(s.repo.tip("main") == start);
}

TEST_CASE("a stack does not land on a lower PR that nobody has approved") {
  Scenario s;
  s.run_ci(s.open_pull());
  const int upper = s.green_pull({.base = "change-1"});
  CHECK_THAT(s.ask(upper, who::maintainer, "@mergebot merge -f 'cannot wait'"),
             mentions("Merge failed", "#1", "approv"));
  CHECK(s.repo.log("main").size() == 1);
}

TEST_CASE("ghstack's orig branch decides nothing about what lands") {
  Scenario s;
  open_stack(s, StackKind::ghstack, 2);
  const auto orig = layer_branch(2, "orig");
  const Sha lower = s.repo.tip(layer_branch(1, "orig"));
  const Files unreviewed{{"unreviewed.txt", "surprise\n"}};
  SECTION("when its commit differs from the reviewed diff") {
    s.repo.set_branch(orig, s.repo.write_commit({{lower}, unreviewed, orig_message(s, 2)}));
    s.say(2, who::reviewer, "@mergebot merge");
    CHECK(s.repo.file("main", "layer_2.txt") == "new\n");
  }
  SECTION("when it holds a commit of no PR") {
    const Sha stray =
        s.repo.write_commit({{lower}, unreviewed, GENERATE_REF(std::string("Stray"), orig_message(s, 99))});
    s.repo.set_branch(orig, s.repo.write_commit({{stray}, layer_files(2), orig_message(s, 2)}));
    CHECK_THAT(s.ask(2, who::reviewer, "@mergebot merge"), mentions("Merge failed", short_sha(stray), "ghstack"));
  }
  CHECK_FALSE(s.repo.file("main", "unreviewed.txt"));
}

TEST_CASE("two PRs of a stack that are merged at once land once each") {
  Scenario s({.settings = GENERATE("merge: {method: push}", "merge: {method: squash}")});
  open_stack(s, GENERATE(StackKind::plain, StackKind::ghstack), 2);
  const Sha start = s.repo.tip("main");
  const int first = GENERATE(1, 2);

  s.repo.comment(first, who::reviewer, "@mergebot merge");
  s.say(3 - first, who::maintainer, "@mergebot merge");

  CHECK(titles_since(s, start) == Strings{"Change 1 (#1)", "Change 2 (#2)"});
  for (const int pr : {1, 2}) {
    CHECK(s.labels(pr) == Strings{"Merged"});
    CHECK(s.replies(pr, "Merge failed").empty());
  }
}

TEST_CASE("reverting a lower PR takes the landed ones above it along, top first, in one push") {
  Scenario s;
  open_stack(s, GENERATE(StackKind::plain, StackKind::ghstack), 4);
  s.say(3, who::reviewer, "@mergebot merge");
  s.say(4, who::reviewer, "@mergebot merge");
  const Sha landed = s.repo.tip("main");
  const int pushes = pushes_so_far(s);

  s.say(2, who::reviewer, revert_it);

  CHECK(titles_since(s, landed) ==
        Strings{"Revert \"Change 4 (#4)\"", "Revert \"Change 3 (#3)\"", "Revert \"Change 2 (#2)\""});
  CHECK(pushes_so_far(s) == pushes + 1);
  CHECK(tree_listing(s, "main") == tree_listing(s, s.landings(1).at(0).id));
  CHECK(s.labels(1) == Strings{"Merged"});
  for (const int pr : {2, 3, 4}) CHECK(s.labels(pr) == Strings{"Reverted"});
  CHECK_THAT(s.last_reply(4), mentions("along with #2", "open again"));

  for (const int pr : {2, 3, 4}) s.approve(pr);
  s.say(4, who::reviewer, "@mergebot merge");
  CHECK(tree_listing(s, "main") == tree_listing(s, landed));
}

TEST_CASE("a stack whose lowest PR was merged with the button lands and is reverted on that PR's base") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  open_stack(s, StackKind::plain, 2);
  s.repo.merge(1, who::maintainer);
  s.say(2, who::reviewer, "@mergebot merge");
  REQUIRE(s.landed(2));

  s.say(1, who::reviewer, revert_it);

  CHECK(tree_listing(s, "main") == clean);
  CHECK(s.labels(2) == Strings{"Reverted"});
  CHECK_THAT(s.ask(2, who::reviewer, "@mergebot merge"), mentions("Merge failed", "#1"));
}

TEST_CASE("an upper PR does not land alone while the revert of the one below is in doubt") {
  Scenario s;
  s.merged_pull();
  const int upper = s.green_pull({.base = "change-1"});
  const Sha landed = s.repo.tip("main");
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});
  s.repo.comment(1, who::reviewer, revert_it);
  while (s.repo.tip("main") == landed) REQUIRE(s.step());

  s.say(upper, who::reviewer, "@mergebot merge");
  s.wait(5s);

  CHECK(s.repo.file("main", "src/change_1.txt").has_value() == s.landed(upper));
  CHECK(s.replies(1, "was reverted").size() == 1);
}

TEST_CASE("a stack's push that arrives late is recognised, although its lower commit came first") {
  Scenario s;
  s.green_pull();
  const int upper = s.green_pull({.base = "change-1"});
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});
  s.repo.comment(upper, who::reviewer, "@mergebot merge");
  while (!s.github.traffic().unmet().empty()) {
    if (!s.step()) s.clock.advance(1s);
  }
  const auto pushed = s.repo.log("main");
  s.repo.set_branch("main", pushed.at(1).id);
  s.github.webhooks().drop();
  s.wait(10s);
  REQUIRE(s.state(upper) == "cancelled");  // the pushed commit's message has closed it

  s.repo.set_branch("main", pushed.at(0).id);
  s.wait(2min);

  CHECK(s.state(upper) == "merged");
}

TEST_CASE("reverting a lower PR takes along an upper one that was merged with the button") {
  Scenario s;
  const auto clean = tree_listing(s, "main");
  const int lower = s.green_pull();
  const int upper = s.green_pull({.base = "change-1"});
  s.say(lower, who::reviewer, "@mergebot merge");
  s.repo.retarget(upper, "main");
  s.settle();
  const auto press_button = [&] { s.repo.merge(upper, who::maintainer); };
  const bool during_the_revert = GENERATE(false, true);
  during_the_revert ? s.github.traffic().before("GET", "*/pulls/2", press_button) : press_button();

  s.say(lower, who::reviewer, revert_it);
  s.wait(5s);

  CHECK(tree_listing(s, "main") == clean);
  CHECK(includes(s.labels(upper), "Reverted"));
}

}  // namespace mergebot::scenario
