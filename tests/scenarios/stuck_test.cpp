#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {
namespace {

constexpr int for_ever = 1'000'000;

void say_a_failing_label_command(Scenario& s, int pull, const std::string& next_line = "") {
  s.repo.define_labels({"topic: docs"});
  s.github.traffic().inject({.method = "GET", .path = "*/labels", .times = for_ever});
  s.say(pull, who::author, "@mergebot label \"topic: docs\"\n" + next_line);
}

}  // namespace

TEST_CASE("a command that keeps failing delays no cancel, even in its own comment") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  say_a_failing_label_command(s, pr, "@mergebot cancel");
  CHECK(s.state(pr) == "cancelled");

  s.github.traffic().heal();
  s.wait(1min);
  CHECK(includes(s.labels(pr), "topic: docs"));
}

TEST_CASE("a command that keeps failing holds up no landing, and gives up in time") {
  Scenario s({.settings = "merge: {method: push, command_max_age: 2m}"});
  const int pr = s.green_pull();
  say_a_failing_label_command(s, pr);
  s.wait(2s);
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));

  s.wait(3min);
  CHECK_THAT(s.last_reply(pr), mentions("could not run", "502"));
}

TEST_CASE("a merge that follows a cancel in one comment is not cancelled") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.say(pr, who::author, "@mergebot cancel\n@mergebot merge -g");
  s.finish_ci(run);
  CHECK(s.landed(pr));
}

TEST_CASE("a cancel that overtakes the merge on the line before it still stops it") {
  Scenario s;
  const int pr = s.green_pull();
  say_a_failing_label_command(s, pr, "@mergebot merge\n@mergebot cancel");
  s.github.traffic().heal();
  s.wait(1min);
  CHECK_FALSE(s.landed(pr));
  CHECK_THAT(s.last_reply(pr), mentions("`cancel` was written after"));
}

TEST_CASE("closing and labelling wait for no comment") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "POST", .path = "*/issues/1/comments", .times = for_ever});
  s.say(pr, who::author, "@mergebot merge");
  s.wait(3s);
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK_FALSE(s.repo.pull(pr).open);

  s.github.traffic().heal();
  s.wait(1min);
  CHECK(s.replies(pr, "### Merged").size() == 1);
}

TEST_CASE("server errors do not use up the tries for a refusal that passes") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge", .times = 3});
  s.github.traffic().inject(
      {.method = "PUT", .path = "*/merge", .status = 405, .message = "Pull Request is not mergeable"});
  s.say(pr, who::author, "@mergebot merge");
  s.wait(1min);
  CHECK(s.landed(pr));
}

}  // namespace mergebot::scenario
