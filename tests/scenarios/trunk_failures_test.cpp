#include <algorithm>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

const Setup with_trunk_issue{.settings = "merge: {method: push}\ntrunk: {required: [pull], report_issue: true}"};

void tip_fails(Scenario& s, const Strings& tests) {
  std::string log;
  for (const auto& test : tests) log += "FAILED t.py::" + test + " - assert 3 == 4\n";
  s.run_ci(s.repo.tip("main"), {{"test", Outcome::failure, log}});
}

std::string pull_mention(int pull) { return "(#" + std::to_string(pull) + ")"; }

TEST_CASE("each failure of a red job has its own culprit, and the notices follow the branch") {
  Scenario s(with_trunk_issue);
  s.run_ci(s.repo.tip("main"));
  const int first = s.merged_pull();
  tip_fails(s, {"test_a"});
  const int second = s.merged_pull();
  tip_fails(s, {"test_a", "test_b"});
  CHECK_THAT(s.repo.issues().at(0).body, mentions(pull_mention(first), "test_a", pull_mention(second), "test_b"));
  CHECK_THAT(s.last_reply(second), mentions("revert -m", "test_b") && !mentions("test_a"));

  s.say(first, who::maintainer, "@mergebot revert -m 'it broke a' -c nosignal");
  tip_fails(s, {"test_b"});
  CHECK_THAT(s.repo.issues().at(0).body,
             mentions(pull_mention(second), "test_b") && !mentions(pull_mention(first)) && !mentions("test_a"));

  s.run_ci(s.repo.commit("main", {{"fix", "x"}}));
  Strings notices;
  for (const auto& entry : s.audit()) {
    if (entry.action == "trunk_red" || entry.action == "trunk_green") notices.push_back(entry.detail);
  }
  REQUIRE(notices.size() == 2);
  CHECK(notices[0] == "main is green again.");
  CHECK_THAT(notices[1], mentions("pull / test", "#" + std::to_string(first), "test_a"));
}

TEST_CASE("every suspect is named where CI skipped commits") {
  Scenario s(with_trunk_issue);
  const int before = s.merged_pull();
  s.run_ci(s.repo.tip("main"));
  const std::vector suspects{s.merged_pull(), s.merged_pull(), s.merged_pull()};
  tip_fails(s, {"test_a"});
  const auto body = s.repo.issues().at(0).body;
  for (const int pull : suspects) {
    CHECK_THAT(body, mentions(pull_mention(pull)));
    CHECK(s.replies(pull, "revert -m").empty());
  }
  CHECK_THAT(body, !mentions(pull_mention(before)));
  CHECK(s.read("/trunk", "/breakages/0/suspect_commits/0/pull") == std::to_string(suspects[0]));
}

TEST_CASE("a PR that lands as several commits is the culprit, though CI ran only on its last") {
  Scenario s(with_trunk_issue);
  s.run_ci(s.repo.tip("main"));
  const int pr = s.open_pull();
  s.push_to(pr, {{"more.txt", "x\n"}});
  s.repo.merge(pr, who::maintainer, {.method = MergeMethod::rebase});
  tip_fails(s, {"test_a"});
  CHECK_THAT(s.last_reply(pr), mentions("revert -m", "test_a"));
}

}  // namespace
}  // namespace mergebot::scenario
