#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* pick_it = "@mergebot cherry-pick --onto release/1.0 -c docs";

}  // namespace

TEST_CASE("every kind of landing is cherry-picked whole, whatever its files, and nothing else is") {
  const auto way = GENERATE(from_range(every_landing_way()));
  CAPTURE(way.name, way.by_button);
  Scenario s({.settings = way.settings(), .files = awkward_files()});
  const Sha release = s.repo.commit("release/1.0", {{"version.txt", "1.0\n"}});
  const int pr = awkward_pull(s);
  s.repo.commit("main", {{"feature.txt", "not for the release\n"}});
  land_in_way(s, pr, way);

  const auto reply = s.ask(pr, who::reviewer, "@mergebot cherry-pick --onto release/1.0 -c critical --fixes '#7'");

  CHECK_THAT(reply, mentions("Opened #2"));
  const auto pick = s.repo.pull(2);
  CHECK(pick.base == "release/1.0");
  CHECK(s.repo.tip("release/1.0") == release);
  CHECK_THAT(pick.body, mentions("#1", "critical", "Problem: #7", "bob"));
  CHECK(tree_listing(s, pick.head) ==
        tree_listing(s, s.repo.write_commit({.parents = {s.repo.pull(pr).head}, .files = {{"version.txt", "1.0\n"}}})));
  const auto commits = s.repo.log(release + ".." + pick.head);
  REQUIRE(commits.size() == (way.method == MergeMethod::rebase ? 3 : 1));
  CHECK_THAT(commits.front().message, mentions("(cherry picked from commit " + s.repo.tip("main") + ")"));
  for (const auto& commit : commits) CHECK_THAT(commit.author_email, mentions(who::author));
}

TEST_CASE("a second cherry-pick points to the open PR, and replaces a closed one") {
  Scenario s;
  s.repo.set_branch("release/1.0", s.repo.tip("main"));
  const int pr = s.merged_pull();
  s.say(pr, who::reviewer, pick_it);
  CHECK_THAT(s.ask(pr, who::maintainer, pick_it), mentions("#2 is open already"));

  const Sha worked_on = s.push_to(2, {{"extra.txt", "by hand\n"}});
  s.repo.close(2, who::reviewer);
  CHECK_THAT(s.ask(pr, who::reviewer, pick_it), mentions("Opened #3"));
  CHECK(s.repo.tip(s.repo.pull(2).head_branch) == worked_on);

  s.repo.merge(3, who::maintainer);
  CHECK_THAT(s.ask(pr, who::reviewer, pick_it), mentions("already has"));
  CHECK(s.repo.pulls().size() == 3);
}

TEST_CASE("a cherry-pick that cannot be made names every cause and changes nothing") {
  Scenario s({.files = {{"a.txt", "1\n"}}});
  s.repo.commit("release/1.0", {{"a.txt", "3\n"}});
  const int pr = s.merged_pull({.files = {{"a.txt", "2\n"}}});
  const Sha landed = s.repo.tip("main");
  const int open = s.open_pull();
  const int reverted = s.merged_pull();
  s.say(reverted, who::reviewer, revert_it);
  const auto branches = s.repo.branches();
  const auto ask = [&](int pull, const std::string& words) {
    return s.ask(pull, who::reviewer, "@mergebot cherry-pick " + words);
  };

  CHECK_THAT(ask(pr, "--onto release/1.0 -c docs"), mentions("`a.txt`", "git cherry-pick -x " + landed));
  CHECK_THAT(ask(pr, "--onto main -c docs"), mentions("already has"));
  CHECK_THAT(ask(pr, "--onto=--upload-pack=x -c docs"), mentions("not a valid branch name"));
  CHECK_THAT(ask(open, "--onto release/9 -c regression"), mentions("--fixes", "not a branch", "has not landed"));
  CHECK_THAT(ask(reverted, "--onto release/1.0 -c docs"), mentions("was reverted"));

  CHECK(s.repo.branches() == branches);
  CHECK(s.repo.pulls().size() == 3);
}

TEST_CASE("a cherry-pick opens one PR, whichever write fails just before a restart") {
  const std::string path = GENERATE(as<std::string>(), git_push, "*/pulls");
  const bool took_effect = GENERATE(false, true);
  CAPTURE(path, took_effect);
  Scenario s;
  s.repo.set_branch("release/1.0", s.repo.tip("main"));
  const int pr = s.merged_pull();
  s.github.traffic().inject({.method = "POST", .path = path, .after_effect = took_effect});

  s.repo.comment(pr, who::reviewer, pick_it);
  restart_at_the_fault(s);

  CHECK(s.repo.pulls().size() == 2);
  CHECK(s.repo.branches().size() == 4);
  CHECK(s.replies(pr, "#2").size() == 1);
  CHECK_THAT(s.last_reply(pr), mentions("Opened #2"));
}

TEST_CASE("a cherry-pick whose PR GitHub refuses goes on from its branch when asked again") {
  Scenario s;
  s.repo.set_branch("release/1.0", s.repo.tip("main"));
  const int pr = s.merged_pull();
  s.github.traffic().inject({.method = "POST", .path = "*/pulls", .status = 422, .message = "Validation Failed"});
  CHECK_THAT(s.ask(pr, who::reviewer, pick_it), mentions("would not open a PR", "Validation Failed"));
  CHECK_THAT(s.ask(pr, who::reviewer, pick_it), mentions("Opened #2"));
  CHECK(s.repo.branches().size() == 4);
}

}  // namespace mergebot::scenario
