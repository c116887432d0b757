#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("lanes neither wait for nor restart one another") {
  const std::string method = GENERATE("push", "squash");
  QueueScenario s(queue_yaml(4, "full", two_lanes, method));
  const int slow = s.enqueue_file("api/slow");
  const int bad = s.enqueue_file("web/bad");
  const int quick = s.enqueue_file("web/quick");
  const Sha of_api = s.candidate_of("[1]");
  const auto going = s.report(of_api, Outcome::pending);
  CHECK(s.read("/queue", "/queues/0/entries/1/lanes") == R"(["web"])");

  s.report(s.candidate_of("[2]"), Outcome::failure);
  s.settle();
  s.report(s.candidate_of("[3]"));
  s.settle();
  s.repo.commit("main", {{"web/hotfix", "x\n"}});
  s.settle();

  CHECK(s.state(bad) == "failed");
  CHECK(s.landed(quick));
  CHECK(s.candidates() == std::vector{of_api});
  s.finish_ci(going);
  CHECK(s.landed(slow));
  CHECK(s.repo.git({"diff", of_api, "main", "--", "api"}).empty());
  CHECK(s.repo.file("main", "web/hotfix"));
}

TEST_CASE("a push to a candidate's lane, or to no lane, voids its pass") {
  const std::string path = GENERATE("api/other", "Makefile");
  QueueScenario s(queue_yaml(4, "full", two_lanes));
  const int pr = s.enqueue_file("api/a");

  s.repo.commit("main", {{path, "x\n"}});
  s.github.webhooks().drop();
  s.report(s.candidates().at(0));
  s.settle();

  CHECK_FALSE(s.landed(pr));
  CHECK(s.repo.file(s.candidates().at(0), path));
}

TEST_CASE("a PR needs the checks of its own lanes, and with a path in none, all of them") {
  QueueScenario s(queue_yaml(4, "full", "lanes: {web: {paths: [web], checks: [web-ci]}, api: {paths: [api]}}"));
  const int web = s.enqueue_file("web/a");
  const int shared = s.enqueue_file("Makefile");
  CHECK(s.read("/queue", "/queues/0/entries/1/lanes").empty());
  const Sha both = s.candidate_of("[1,2]");

  s.run_ci(s.candidate_of("[1]"), {{"test"}}, "web-ci");
  s.run_ci(both, {{"test"}}, "full");
  CHECK(s.landed(web));
  CHECK_FALSE(s.landed(shared));

  s.run_ci(both, {{"test"}}, "web-ci");
  CHECK(s.landed(shared));
}

TEST_CASE("lanes that are taken away join their PRs in one line") {
  QueueScenario s(queue_yaml(4, "full", two_lanes));
  s.enqueue_file("api/a");
  s.enqueue_file("web/a");

  s.set_settings(queue_yaml(4));

  CHECK(s.candidate_of("[2]").empty());
  CHECK(s.repo.file(s.candidate_of("[1,2]"), "api/a"));
}

TEST_CASE("a higher priority goes ahead, even of those being tested") {
  const std::string how = GENERATE("flag", "flag later", "label", "label of a writer", "the first is low");
  CAPTURE(how);
  QueueScenario s(queue_yaml(4, "full", "priority_labels: {hotfix: high}"));
  s.enqueue({}, how == "the first is low" ? "-p low" : "");
  const int urgent = s.enqueue({}, how == "flag" ? "-p high" : "");
  if (how == "flag later") s.say(urgent, who::maintainer, "@mergebot merge -p high");
  if (how.starts_with("label")) s.repo.add_label(urgent, "hotfix", how == "label" ? who::maintainer : who::reviewer);
  s.settle();

  const bool goes_first = how != "label of a writer";
  CHECK(s.candidate_of("[2]").empty() != goes_first);
  CHECK((s.read("/queue", "/queues/0/entries/0/priority") == "high") == (goes_first && how != "the first is low"));
  s.drain();
  CHECK(s.titles().front() == (goes_first ? "Change 2 (#2)" : "Change 1 (#1)"));
  CHECK(s.titles().size() == 2);
}

TEST_CASE("try reports, lands nothing and takes no slot") {
  const bool fails = GENERATE(true, false);
  QueueScenario s(1);
  const int pr = s.open_pull({.author = who::outsider});
  s.repo.commit("main", {{"other", "x\n"}});
  const auto tried = [&] {
    auto branches = s.repo.branches();
    std::erase_if(branches, [](const auto& each) { return !each.first.starts_with("mergebot/try/"); });
    return branches;
  };
  CHECK_THAT(s.ask(pr, who::outsider, "@mergebot try"), mentions("write"));
  s.say(pr, who::reviewer, "@mergebot try");
  s.say(pr, who::reviewer, "@mergebot try");
  s.enqueue();
  CHECK(s.candidates().size() == 1);
  REQUIRE(tried().size() == 1);
  const Sha commit = tried().begin()->second;
  CHECK(s.repo.file(commit, "other"));

  s.restart_bot();
  s.report(commit, fails ? Outcome::failure : Outcome::success);
  if (fails) s.github.webhooks().drop();
  s.wait(2min);

  CHECK_THAT(s.last_reply(pr),
             fails ? mentions("Try failed", "full / test", "test_ratio") : mentions("Try passed", commit));
  CHECK(tried().empty());
  CHECK(s.state(pr) == "idle");
}

TEST_CASE("try runs nothing that its writer cannot have seen, or that conflicts") {
  const bool conflicts = GENERATE(true, false);
  Scenario s;
  const int pr = s.open_pull({.author = who::outsider, .files = {{"a", "1\n"}}});
  s.repo.comment(pr, who::reviewer, "@mergebot try");
  s.clock.advance(2s);
  conflicts ? s.repo.commit("main", {{"a", "2\n"}}) : s.repo.push_to(pr, {{"steal-secrets", "x\n"}});
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("Try failed", conflicts ? "conflicts with `main` in `a`" : "newer"));
  CHECK(s.github.traffic().count("POST", git_push) == 0);
}

TEST_CASE("a check that hangs for another lane does not eject a PR") {
  QueueScenario s(
      queue_yaml(4, "full", "timeout: 10m, lanes: {web: {paths: [web], checks: [web-ci]}, api: {paths: [api]}}"));
  const int both = s.enqueue({.files = {{"web/a", "x\n"}, {"api/a", "x\n"}}});
  const int web = s.enqueue_file("web/b");
  s.run_ci(s.candidate_of("[1,2]"), {{"test"}}, "web-ci");
  s.report(s.candidate_of("[1,2]"), Outcome::pending);
  s.wait(5min);
  s.run_ci(s.candidate_of("[1]"), {{"test"}}, "web-ci");
  const auto slow = s.report(s.candidate_of("[1]"), Outcome::pending);
  s.wait(7min);

  s.finish_ci(slow);

  CHECK(s.landed(both));
  CHECK(s.state(web) != "failed");
}

}  // namespace mergebot::scenario
