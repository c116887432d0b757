#include "sandbox/oddities.hpp"
#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a merge outlasts a new token that GitHub does not know yet") {
  const auto lag = GENERATE(&sandbox::Oddities::tokens_unknown_for, &sandbox::Oddities::tokens_ungranted_for);
  Scenario s;
  s.repo.make_private();
  const auto [pr, run] = s.waiting_pull();
  const auto tokens = s.github.tokens().size();
  oddities(s.repo).*lag = 20s;
  s.github.revoke_tokens();
  s.finish_ci(run);
  s.wait(1min);

  CHECK(s.landed(pr));
  CHECK(s.replies(pr, "failed").empty());
  CHECK(s.github.tokens().size() <= tokens + 1);
}

TEST_CASE("a command outlasts a PR that is not found just after its webhook") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/pulls/1", .status = 404, .times = 3, .message = "Not Found"});
  s.say(pr, who::author, "@mergebot merge");
  s.wait(10s);
  CHECK(s.landed(pr));
}

TEST_CASE("a push that GitHub could not judge in time is made again, but not for ever") {
  const std::size_t times = GENERATE(2, 50);
  Scenario s;
  const int pr = s.green_pull();
  oddities(s.repo).push_refusals.assign(times,
                                        {"Unable to determine if workflow can be created or updated due to timeout"});
  const auto reply = s.ask(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr) == (times == 2));
  if (times > 2) CHECK_THAT(reply, mentions("Merge failed", "ran out of time", "Workflows: write"));
}

TEST_CASE("a refused push is explained by its real cause") {
  const auto [rule, advice] = GENERATE(table<std::string, std::string>({
      {"Push cannot contain secrets", "Revoke the secret"},
      {"Commits must have verified signatures.", "MERGEBOT_SIGNING_KEY_FILE"},
      {"Required status check \"test\" is expected.", "required status checks have not passed"},
  }));
  Scenario s;
  const int pr = s.green_pull();
  oddities(s.repo).push_refusals.push_back({"push declined due to repository rule violations",
                                            "error: GH013: Repository rule violations found.\n- " + rule});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", advice) && !mentions("bypass list"));
}

TEST_CASE("a rule on every branch's name stops no rebase") {
  Scenario s;
  oddities(s.repo).rules_on_every_branch = {"branch_name_pattern"};
  const int pr = s.green_pull();
  const auto tip = s.repo.commit("main", {{"other.txt", "moved on\n"}});
  s.say(pr, who::author, "@mergebot rebase");
  CHECK(s.repo.log(s.repo.pull(pr).head).at(1).id == tip);
}

TEST_CASE("the lowest PR of one of GitHub's own stacks lands through the API for those") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  oddities(s.repo).stack_bases[pr] = "main";
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.state(pr) == "merged");
  CHECK(s.github.traffic().count("PUT", "*/merge-async") == 1);
}

TEST_CASE("a comment whose two times are a second apart is not taken for edited") {
  Scenario s;
  const int pr = s.green_pull();
  oddities(s.repo).comment_skew = 1s;
  s.repo.comment(pr, who::author, "@mergebot merge");
  if (GENERATE(false, true)) s.github.webhooks().drop();
  s.wait(2min);
  CHECK(s.landed(pr));
}

TEST_CASE("the end of GitHub's API version is logged once") {
  Scenario s;
  oddities(s.repo).sunset = "Fri, 10 Mar 2028 00:00:00 GMT";
  s.merged_pull();
  CHECK(split(s.log(), "10 Mar 2028").size() == 2);
}

}  // namespace mergebot::scenario
