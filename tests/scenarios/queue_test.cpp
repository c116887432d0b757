#include "scenarios/queue_scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("the queue lands the very commit that passed, and a later pass lands those before it") {
  QueueScenario s;
  const int first = s.enqueue({.author = who::outsider});
  const int second = s.enqueue();
  const auto candidates = s.candidates();
  REQUIRE(candidates.size() == 2);
  const auto overtaken = s.report(candidates[0], Outcome::pending);
  const auto on_main = s.repo.start_run(
      {.head = candidates[0], .name = "docs", .jobs = {{"build", Outcome::pending}}, .branch = "main"});

  s.report(candidates[1]);
  s.settle();

  CHECK(s.repo.tip("main") == candidates[1]);
  CHECK(s.titles() == Strings{"Change 1 (#1)", "Change 2 (#2)"});
  CHECK(s.landings(first).front().author_email == sandbox::email_of(who::outsider));
  CHECK_THAT(s.last_reply(first), mentions("Merged", candidates[0]));
  CHECK(s.labels(second) == Strings{"Merged"});
  CHECK_FALSE(s.repo.pull(second).open);
  CHECK(s.repo.run(overtaken).outcome == Outcome::cancelled);
  CHECK(s.repo.run(on_main).outcome == Outcome::pending);
  CHECK(s.candidates().empty());
}

TEST_CASE("a failed batch is split, and only its culprit leaves") {
  QueueScenario s(2);
  for (const auto* path : {"a", "b", "c", "d", "bad", "f"}) s.enqueue_file(path);

  CHECK(s.drain() <= 4);

  CHECK(s.titles() == Strings{"Change 1 (#1)", "Change 2 (#2)", "Change 3 (#3)", "Change 4 (#4)", "Change 6 (#6)"});
  CHECK_THAT(s.last_reply(5), mentions("Merge failed", "full / test", "test_ratio", "tested as"));
  CHECK(s.labels(5).empty());
  CHECK(s.replies(6, "Merge started").size() == 1);
}

TEST_CASE("of two PRs that fail only together the second leaves, and is told with what") {
  QueueScenario s;
  const int left = s.enqueue_file("left");
  const int right = s.enqueue_file("right");
  const auto candidates = s.candidates();
  s.report(candidates[1], Outcome::failure);
  s.settle();
  CHECK(s.state(right) == "queued");

  s.report(candidates[0]);
  s.settle();

  CHECK(s.landed(left));
  CHECK_THAT(s.last_reply(right), mentions("Merge failed", candidates[1], "#1, which passed without it"));
}

TEST_CASE("people see their place in the queue") {
  QueueScenario s;
  s.enqueue();
  const auto [pr, run] = s.waiting_pull();
  s.finish_ci(run);

  REQUIRE(s.replies(pr).size() == 1);
  CHECK_THAT(s.last_reply(pr), mentions("Merge started", "number 2 of 2", "expected to land at about"));
  CHECK_THAT(s.ask(pr, who::author, "@mergebot status"), mentions("number 2 of 2", "expected to land"));
  CHECK_THAT(s.ask(1, who::author, "@mergebot merge"), mentions("number 1 of 2"));
  CHECK(s.read("/queue", "/queues/0/tip") == s.repo.tip("main"));
  CHECK(s.read("/queue", "/queues/0/entries/1/state") == "testing");
  CHECK(s.read("/queue", "/queues/0/candidates/1/pulls") == "[1,2]");
  CHECK(s.read("/queue", "/queues/0/candidates/1/commit") == s.candidates().at(1));
}

TEST_CASE("a candidate's checks cost no request while they run") {
  QueueScenario s;
  s.enqueue();
  const auto run = s.repo.start_run({.head = s.candidates().at(0), .name = "full", .more_to_come = true});
  const auto before = s.github.traffic().exchanges().size();

  for (int job = 0; job < 10; ++job) {
    s.repo.report_job(run, {"test " + std::to_string(job)});
    s.settle();
  }

  CHECK(s.github.traffic().exchanges().size() == before);
}

TEST_CASE("CI is not repeated for a head that is on the tip and has passed") {
  const std::string difference = GENERATE("none", "fork", "behind", "skipped job", "run for another PR");
  CAPTURE(difference);
  Scenario s({.settings = queue_yaml(4, "pull")});
  const int pr = s.approved_pull({.from_fork = difference == "fork"});
  s.run_ci(pr, {{"test"}, {"slow", difference == "skipped job" ? Outcome::skipped : Outcome::success}});
  if (difference == "behind") s.repo.commit("main", {{"other", "x\n"}});
  if (difference == "run for another PR") {
    s.repo.start_run({.head = s.repo.pull(pr).head,
                      .jobs = {{"test", Outcome::pending}},
                      .event = "pull_request",
                      .branch = "elsewhere"});
  }

  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.state(pr) == (difference == "none" ? "merged" : "queued"));
  CHECK(s.github.traffic().count("POST", git_push) == 1);
  CHECK(s.repo.git({"diff", "main", s.repo.pull(pr).head}).empty() == (difference == "none"));
}

TEST_CASE("the gate sees where an edit lands after a PR ahead has moved its file") {
  QueueScenario s;
  const std::string text = "one\ntwo\nthree\nfour\nfive\n";
  s.repo.commit("main", {{"docs/a.txt", text}});
  s.set_rules(
      "[{name: Docs, patterns: [docs], approved_by: [bob]}, {name: All, patterns: ['*'], approved_by: [carol]}]");
  const int move = s.green_pull({.files = {{"docs/a.txt", File::removed()}, {"core/a.txt", text}}});
  s.approve(move, who::maintainer);
  s.say(move, who::author, "@mergebot merge");
  const int edit = s.enqueue_file("docs/a.txt", text + "six\n");

  s.drain();

  CHECK(s.repo.file("main", "core/a.txt") == text);
  CHECK_THAT(s.last_reply(edit), mentions("Merge failed", "carol"));
}

TEST_CASE("a conflict in the queue waits for the PR ahead to land or leave") {
  const bool ahead_is_bad = GENERATE(true, false);
  QueueScenario s;
  s.enqueue({.files = {{"shared", "1\n"}, {ahead_is_bad ? "bad" : "fine", "x\n"}}});
  const int held = s.enqueue_file("shared", "2\n");
  const int behind = s.enqueue();
  CHECK_THAT(s.last_reply(held), mentions("conflicts with a PR ahead of it (#1)", "shared"));
  CHECK(s.read("/queue", "/queues/0/entries/2/state") == "held");

  s.drain();

  CHECK(s.landed(behind));
  CHECK(s.landed(held) == ahead_is_bad);
  if (!ahead_is_bad) CHECK_THAT(s.last_reply(held), mentions("Merge failed", "conflicts with `main`"));
}

TEST_CASE("a stack goes through the queue whole, and no PR of it lands twice") {
  const std::string asked = GENERATE("top", "bottom then top", "top then bottom", "bad top");
  CAPTURE(asked);
  QueueScenario s;
  const int bottom = s.green_pull({.branch = "bottom"});
  const int top = s.green_pull({.files = {{asked == "bad top" ? "bad" : "top", "x\n"}}, .base = "bottom"});

  if (asked == "bottom then top") s.say(bottom, who::author, "@mergebot merge");
  s.say(top, who::author, "@mergebot merge");
  if (asked == "top then bottom") s.say(bottom, who::author, "@mergebot merge");
  CHECK(s.candidates().size() == 1);
  s.drain();

  CHECK(s.titles() == (asked == "bad top" ? Strings{} : Strings{"Change 1 (#1)", "Change 2 (#2)"}));
  CHECK(s.state(bottom) == (asked == "bad top" ? "idle" : "merged"));
}

TEST_CASE("a candidate whose required job was skipped after a broken build does not land") {
  QueueScenario s;
  s.set_settings(queue_yaml(4, "full / test"));
  const int pr = s.enqueue({.title = "Tidy the docs [skip ci]"});
  const Sha candidate = s.candidates().at(0);
  CHECK_THAT(s.repo.log(candidate).front().title(), mentions("(skip ci)"));
  s.run_ci(candidate, {{"build", Outcome::failure, gear_failure}, {"test", Outcome::skipped}}, "full");

  CHECK_FALSE(s.landed(pr));
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "full / build"));
}

}  // namespace mergebot::scenario
