#include <fmt/core.h>

#include <cstdlib>

#include "process/process.hpp"
#include "scenario_kit/scenario.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* kept_by_a_rebase = "--format=%T %an <%ae> %at %B";

/// Thirty numbered lines, of which one may differ.
std::string lines_to_rebase(const std::string& name, int changed = 0) {
  std::string text;
  for (int line = 1; line <= 30; ++line) text += fmt::format("{} {}{}\n", name, line, line == changed ? "!" : "");
  return text;
}

std::string log_after_plain_rebase(const Scenario& s, const Sha& head) {
  const testing::TemporaryDirectory directory;
  const auto* path = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets variables
  const auto result = process::run(
      {.arguments = {"sh", "-ec",
                     R"(git clone -qs "$1" .; git checkout -q "$2"; git rebase -q main; git log "$3" main..)", "sh",
                     std::string(trim(s.repo.git({"rev-parse", "--absolute-git-dir"}))), head, kept_by_a_rebase},
       .environment = {{"PATH", path == nullptr ? "/usr/bin" : path},
                       {"GIT_CONFIG_NOSYSTEM", "1"},
                       {"GIT_COMMITTER_NAME", "Test"},
                       {"GIT_COMMITTER_EMAIL", "test@example.org"}},
       .directory = directory.path()});
  INFO(result.errors);
  REQUIRE(result.succeeded());
  return result.output;
}

std::string ghstack_branch(int position, const std::string& kind) {
  return fmt::format("gh/alice/{}/{}", position, kind);
}

/// PRs 1 and 2, of which the second edits the first one's file.
void submit_ghstack_of_two(Scenario& s) {
  const auto trunk = s.repo.tip("main");
  auto below = trunk;
  for (const int position : {1, 2}) {
    const Files files{{"stacked.txt", fmt::format("version {}\n", position)}};
    const auto base =
        s.repo.write_commit({.parents = {trunk}, .message = "Base", .tree = s.repo.log(below).front().tree});
    below =
        s.repo.write_commit({.parents = {below},
                             .files = files,
                             .message = fmt::format("Change {0}\n\nghstack-source-id: 00\nPull-Request: {1}/pull/{0}",
                                                    position, s.repo.url())});
    s.repo.set_branch(ghstack_branch(position, "base"), base);
    s.repo.set_branch(ghstack_branch(position, "head"), s.repo.write_commit({.parents = {base}, .files = files}));
    s.repo.set_branch(ghstack_branch(position, "orig"), below);
    s.approved_pull({.base = ghstack_branch(position, "base"), .branch = ghstack_branch(position, "head")});
  }
}

}  // namespace

TEST_CASE("a rebase gives the commits that git gives in a checkout") {
  Scenario s({.files = {{"moves.txt", lines_to_rebase("a")},
                        {"is moved.txt", lines_to_rebase("b")},
                        {"run.sh", lines_to_rebase("c")},
                        {"link", File::symlink("run.sh")},
                        {"vendor", File::submodule(Sha(40, 'a'))},
                        {"logo.png", std::string("\x89PNG\0one", 8)},
                        {"größe/日本語.txt", lines_to_rebase("d")}}});
  const int pr = s.open_pull({.author = GENERATE(who::author, who::outsider),
                              .files = {{"moves.txt", File::removed()}, {"dir/moved.txt", lines_to_rebase("a")}}});
  auto head = s.repo.pull(pr).head;
  const auto add = [&](const Files& files, const std::string& message, const std::string& by) {
    s.clock.advance(1s);
    head = s.repo.write_commit({.parents = {head}, .files = files, .message = message, .author = by});
  };
  add({{"is moved.txt", lines_to_rebase("b", 3)}, {"run.sh", File::executable(lines_to_rebase("c"))}},
      "Änderung\n\nWith a body.\n\nCo-authored-by: Bo <bo@example.org>", who::reviewer);
  add({{"twice.txt", "on both sides\n"}}, "Becomes empty", who::author);
  add({}, "Empty on purpose", who::author);
  s.repo.force_push(pr, head);
  s.repo.commit("main", {{"moves.txt", lines_to_rebase("a", 9)}});
  head = s.repo.merge_base_into(pr);
  add({{"link", File::symlink("größe")},
       {"vendor", File::submodule(Sha(40, 'b'))},
       {"logo.png", std::string("\x89PNG\0two", 8)},
       {"größe/日本語.txt", lines_to_rebase("d", 2)}},
      "The odd kinds", who::maintainer);
  s.repo.force_push(pr, head);
  s.repo.commit("main", {{"is moved.txt", File::removed()},
                         {"was moved.txt", lines_to_rebase("b")},
                         {"run.sh", lines_to_rebase("c", 5)},
                         {"twice.txt", "on both sides\n"},
                         {"größe/日本語.txt", lines_to_rebase("d", 28)}});
  const auto expected = log_after_plain_rebase(s, head);

  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot rebase"), mentions("Rebased", "Left out: 1 commit"));

  const auto range = "main.." + s.repo.pull(pr).head;
  CHECK(s.repo.git({"log", kept_by_a_rebase, range}) == expected);
  CHECK(s.repo.log(range).size() == 4);
}

TEST_CASE("a rebase loses nothing that was changed in a merge commit") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  const int pr = s.open_pull({.files = {{"README.md", "mine\n"}}});
  const auto merge_main_with = [&](const Files& files) {
    auto head = s.repo.write_commit({.parents = {s.repo.pull(pr).head, s.repo.tip("main")}, .files = files});
    s.repo.force_push(pr, head);
    s.repo.commit("main", {{"later.txt", "x\n"}});
    s.approve(pr);
    return head;
  };

  SECTION("an edit is kept in a commit of its own") {
    s.repo.commit("main", {{"new.txt", "theirs\n"}});
    const auto head = merge_main_with({{"new.txt", "adapted\n"}});
    CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot merge -r"), mentions("merge commits", "Merge started"));
    CHECK_THAT(s.repo.log(s.repo.pull(pr).head).front().message, mentions(head));
    s.run_ci(pr);
    CHECK(s.repo.file("main", "new.txt") == "adapted\n");
  }
  SECTION("a resolved conflict is refused") {
    s.repo.commit("main", {{"README.md", "theirs\n"}});
    const auto head = merge_main_with({{"README.md", "both\n"}});
    CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot rebase"), mentions("README.md", "lose the resolution"));
    s.repo.commit("main", {{"README.md", "theirs again\n"}});
    CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot rebase"), mentions("README.md", "git merge FETCH_HEAD"));
    CHECK(s.repo.pull(pr).head == head);
  }
}

TEST_CASE("onto a branch that lacks part of the base, only the PR's own commits go along") {
  Scenario s;
  const auto release = s.repo.commit("release", {{"version.txt", "1\n"}});
  s.repo.commit("main", {{"unreleased.txt", "x\n"}});
  const int pr = s.open_pull();

  s.say(pr, who::author, "@mergebot rebase -b release");

  CHECK(s.repo.log(s.repo.pull(pr).head).front().parents == std::vector{release});
  CHECK_FALSE(s.repo.file(s.repo.pull(pr).head, "unreleased.txt"));
}

TEST_CASE("the upper PR of a plain stack is rebased onto the lower one") {
  Scenario s({.settings = "trunk: {stable_branch: stable, required: [trunk]}"});
  s.open_pull({.branch = "lower"});
  const int upper = s.open_pull({.base = "lower"});
  s.repo.commit("stable", {{"elsewhere.txt", "x\n"}});
  const auto lower = s.repo.commit("lower", {{"more.txt", "x\n"}});

  s.say(upper, who::author, "@mergebot rebase");

  CHECK(s.repo.log(s.repo.pull(upper).head).front().parents == std::vector{lower});
}

TEST_CASE("a ghstack stack is rebased in one push, and then lands") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  submit_ghstack_of_two(s);
  const auto before = s.repo.branches();
  auto below = s.repo.commit("main", {{"elsewhere.txt", "x\n"}});

  CHECK_THAT(s.ask(2, who::reviewer, "@mergebot merge -r"), mentions("ghstack checkout", "Merge started"));

  CHECK(s.github.traffic().count("POST", git_push) == 1);
  CHECK_THAT(s.last_reply(1), mentions("Rebased", "#2"));
  for (const int position : {1, 2}) {
    const auto [base, head] = std::pair{ghstack_branch(position, "base"), ghstack_branch(position, "head")};
    const auto orig = s.repo.log(ghstack_branch(position, "orig")).front();
    CHECK(orig.parents == std::vector{below});
    CHECK_THAT(orig.message, mentions("ghstack-source-id: " + orig.tree));
    CHECK(s.repo.log(head).front().tree == orig.tree);
    CHECK(s.repo.log(head).front().parents == std::vector{before.at(head), s.repo.tip(base)});
    CHECK(s.repo.log(base).front().parents.front() == before.at(base));
    CHECK(s.repo.git({"diff", "--name-only", fmt::format("{}...{}", base, head)}) == "stacked.txt\n");
    below = orig.id;
  }
  CHECK_THAT(s.ask(2, who::reviewer, "@mergebot rebase"), mentions("up to date"));
  s.run_ci(1);
  s.run_ci(2);
  CHECK(s.landed(1));
  CHECK(s.repo.file("main", "stacked.txt") == "version 2\n");
}

TEST_CASE("a ghstack stack that cannot be rebased whole is left as it is") {
  Scenario s;
  submit_ghstack_of_two(s);
  s.repo.commit("main", {{"elsewhere.txt", "x\n"}});
  std::string cause;
  SECTION("a conflict") {
    s.repo.commit("main", {{"stacked.txt", "theirs\n"}});
    cause = "#1 conflicts in `stacked.txt`";
  }
  SECTION("a commit that ghstack did not make") {
    s.push_to(1, {{"by-hand.txt", "x\n"}});
    cause = "branches of #1 disagree";
  }
  SECTION("a protected branch") {
    s.repo.protect(ghstack_branch(1, "orig"));
    cause = "protected";
  }
  const auto before = s.repo.branches();

  CHECK_THAT(s.ask(2, who::reviewer, "@mergebot rebase"), mentions(cause, "ghstack checkout"));
  CHECK(s.repo.branches() == before);
}

TEST_CASE("a ghstack PR leaves its landed lower PR behind, once the target has it") {
  Scenario s({.settings = "merge: {method: push}\ntrunk: {stable_branch: stable, required: [trunk]}"});
  submit_ghstack_of_two(s);
  s.repo.set_branch("stable", s.repo.commit("main", {{"elsewhere.txt", "x\n"}}));
  s.run_ci(1);
  s.say(1, who::reviewer, "@mergebot merge");
  REQUIRE(s.landed(1));

  CHECK_THAT(s.ask(2, who::reviewer, "@mergebot rebase"), mentions("#1", "has not reached"));
  s.say(2, who::reviewer, "@mergebot rebase -b main");
  CHECK(s.repo.log(ghstack_branch(2, "orig")).front().parents == std::vector{s.repo.tip("main")});
}

}  // namespace mergebot::scenario
