#include <algorithm>
#include <map>
#include <set>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

std::string queue_yaml(int parallel, const std::string& checks = "full") {
  return "queue: {enabled: true, checks: [" + checks + "], parallel: " + std::to_string(parallel) + "}\n";
}

const std::string gear_failure = "FAILED tests/test_gears.py::test_ratio - AssertionError: 3 != 4";

/// PRs run the workflow "pull", and candidates the workflow "full".
struct QueueScenario : Scenario {
  explicit QueueScenario(int parallel = 4) : Scenario({.settings = queue_yaml(parallel)}) {}

  int enqueue(const NewPull& pull = {}) {
    const int pr = green_pull(pull);
    say(pr, who::reviewer, "@mergebot merge");
    REQUIRE(state(pr) == "queued");
    return pr;
  }
  int enqueue_file(const std::string& path, const std::string& text = "x\n") {
    return enqueue({.files = {{path, text}}});
  }

  /// The shortest first.
  [[nodiscard]] std::vector<Sha> candidates() const {
    std::multimap<std::size_t, Sha> by_length;
    for (const auto& [name, tip] : repo.branches()) {
      if (name.starts_with("mergebot/queue/main/")) by_length.emplace(repo.log(tip).size(), tip);
    }
    std::vector<Sha> commits;
    for (const auto& [length, tip] : by_length) commits.push_back(tip);
    return commits;
  }

  /// Does not settle.
  std::int64_t report(const Sha& commit, Outcome outcome = Outcome::success) {
    if (outcome == Outcome::success) passed.insert(commit);
    return repo.start_run({.head = commit, .name = "full", .jobs = {{"test", outcome, gear_failure}}});
  }

  /// Runs CI, which fails where all of `bad_files` are, until no candidate is left. Returns the number of rounds.
  int drain(const Strings& bad_files = {"bad"}) {
    int rounds = 0;
    for (; !candidates().empty(); ++rounds) {
      REQUIRE(rounds < 10);
      for (const auto& commit : candidates()) {
        const bool bad =
            std::ranges::all_of(bad_files, [&](const auto& path) { return repo.file(commit, path).has_value(); });
        report(commit, bad ? Outcome::failure : Outcome::success);
      }
      const Sha before = repo.tip("main");
      settle();
      CHECK((repo.tip("main") == before || passed.contains(repo.tip("main"))));
    }
    CHECK(read("/queue", "/queues") == "[]");
    return rounds;
  }

  [[nodiscard]] Strings titles() const {
    Strings oldest_first;
    for (const auto& commit : repo.log("main")) {
      if (!commit.parents.empty()) oldest_first.insert(oldest_first.begin(), commit.title());
    }
    return oldest_first;
  }

  std::set<Sha> passed;
};

}  // namespace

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
  const std::string difference = GENERATE("none", "fork", "behind", "skipped job");
  CAPTURE(difference);
  Scenario s({.settings = queue_yaml(4, "pull")});
  const int pr = s.approved_pull({.from_fork = difference == "fork"});
  s.run_ci(pr, {{"test"}, {"slow", difference == "skipped job" ? Outcome::skipped : Outcome::success}});
  if (difference == "behind") s.repo.commit("main", {{"other", "x\n"}});

  s.say(pr, who::author, "@mergebot merge");

  CHECK(s.state(pr) == (difference == "none" ? "merged" : "queued"));
  CHECK(s.github.traffic().count("POST", git_push) == 1);
  CHECK(s.repo.git({"diff", "main", s.repo.pull(pr).head}).empty() == (difference == "none"));
}

TEST_CASE("what goes straight in makes the queue rebuild") {
  const std::string what = GENERATE("hotfix", "forced merge", "revert");
  CAPTURE(what);
  QueueScenario s;
  const int earlier = s.enqueue();
  s.drain();
  const int pr = s.enqueue();
  const Sha old_candidate = s.candidates().at(0);
  const auto run = s.report(old_candidate, Outcome::pending);

  if (what == "hotfix") s.repo.commit("main", {{"hotfix", "x\n"}});
  if (what == "forced merge") s.repo.comment(s.enqueue(), who::maintainer, "@mergebot merge -f \"cannot wait\"");
  if (what == "revert") s.repo.comment(earlier, who::maintainer, "@mergebot revert -m \"it breaks gears\" -c nosignal");
  s.settle();

  const Sha moved_to = s.repo.tip("main");
  CHECK(s.titles().size() == 2);
  CHECK(s.repo.run(run).outcome == Outcome::cancelled);
  CHECK(s.drain() == 1);
  REQUIRE(s.landed(pr));
  CHECK(s.landings(pr).front().parents == std::vector{moved_to});
}

TEST_CASE("a PR that changes leaves the queue, even if only the landing notices") {
  const auto [change, heard] = GENERATE(
      table<std::string, bool>({{"push", true}, {"push", false}, {"cancel", true}, {"changes requested", false}}));
  CAPTURE(change, heard);
  QueueScenario s;
  const int changed = s.enqueue();
  s.enqueue();
  const Sha both = s.candidates().at(1);

  if (change == "push") s.repo.push_to(changed, {{"late", "x\n"}});
  if (change == "cancel") s.repo.comment(changed, who::author, "@mergebot cancel");
  if (change == "changes requested") s.repo.review(changed, who::maintainer, ReviewState::changes_requested, "No");
  if (!heard) s.github.webhooks().drop();
  s.settle();
  s.report(both);
  s.settle();
  CHECK(s.titles().empty());
  s.drain();

  CHECK(s.titles() == Strings{"Change 2 (#2)"});
  CHECK(s.labels(changed).empty());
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
  CHECK_THAT(s.last_reply(held), mentions("conflicts with a PR ahead", "shared"));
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

TEST_CASE("a flaky failure in the queue is run again once") {
  const std::string then = GENERATE("passes", "fails", "answer lost");
  CAPTURE(then);
  QueueScenario s;
  const auto on_trunk = s.report(s.repo.tip("main"), Outcome::failure);
  s.settle();
  s.repo.rerun_failed_jobs(on_trunk);
  s.finish_ci(on_trunk);
  const int pr = s.enqueue();
  if (then == "answer lost")
    s.github.traffic().inject({.method = "POST", .path = "*/rerun-failed-jobs", .after_effect = true});

  const auto run = s.report(s.candidates().at(0), Outcome::failure);
  s.wait(10s);
  REQUIRE(s.repo.run(run).attempt == 2);
  s.repo.report_job(run, {"test", then == "fails" ? Outcome::failure : Outcome::success, gear_failure});
  s.settle();

  CHECK(s.github.traffic().count("POST", "*/rerun-failed-jobs") == 1);
  CHECK(s.landed(pr) == (then != "fails"));
  if (then == "fails") CHECK_THAT(s.last_reply(pr), mentions("after one re-run"));
}

TEST_CASE("CI that never starts or never ends does not stop the queue") {
  const bool starts = GENERATE(true, false);
  QueueScenario s(1);
  const int stuck = s.enqueue();
  const int next = s.enqueue();
  if (starts) s.report(s.candidates().at(0), Outcome::pending);

  s.wait(starts ? 239min : 59min);
  CHECK(s.state(stuck) == "queued");
  s.wait(1min);

  CHECK_THAT(s.last_reply(stuck), mentions("Merge failed", starts ? "queue.timeout" : "mergebot/queue/**"));
  s.drain();
  CHECK(s.landed(next));
}

TEST_CASE("a paused queue keeps its results for longer than merge.timeout") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  s.set_settings(queue_yaml(4) + "mode: paused");
  s.report(candidate);
  s.wait(10h);
  CHECK(s.state(pr) == "queued");
  CHECK_THAT(s.last_reply(pr), mentions("paused"));

  s.set_settings(queue_yaml(4));

  CHECK(s.repo.tip("main") == candidate);
}

TEST_CASE("an observing queue writes nothing") {
  QueueScenario s;
  const int pr = s.enqueue();
  s.set_settings(queue_yaml(4) + "mode: observe");
  const auto writes = s.github.traffic().writes();
  s.report(s.candidates().at(0));
  s.wait(3min);
  CHECK(s.github.traffic().writes() == writes);

  s.set_settings(queue_yaml(4));

  CHECK(s.landed(pr));
}

TEST_CASE("switching the queue off lands its PRs as ordinary merges") {
  QueueScenario s;
  s.enqueue();
  s.enqueue();

  s.set_settings("merge: {method: push}");

  CHECK(s.titles().size() == 2);
  CHECK(s.candidates().empty());
}

TEST_CASE("a PR whose own checks are running at its turn steps aside and comes back") {
  QueueScenario s;
  const int busy = s.enqueue();
  const int next = s.enqueue();
  const auto run = s.run_ci(busy, {{"spelling", Outcome::pending}}, "lint");
  CHECK(s.state(busy) == "queued");

  s.drain();
  CHECK(s.landed(next));
  CHECK_THAT(s.last_reply(busy), mentions("join the queue again", "lint / spelling"));

  s.finish_ci(run);
  s.drain();
  CHECK(s.landed(busy));
  CHECK(s.replies(busy, "Merge started").size() == 1);
}

TEST_CASE("the queue finds results and hotfixes whose webhooks were lost") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha hotfix = s.repo.commit("main", {{"hotfix", "x\n"}});
  s.github.webhooks().drop();
  s.wait(2min);
  s.report(s.candidates().at(0));
  s.github.webhooks().drop();
  s.wait(2min);

  REQUIRE(s.landed(pr));
  CHECK(s.landings(pr).front().parents == std::vector{hotfix});
}

TEST_CASE("the queue trusts no webhook for a landing") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  s.report(candidate);
  s.github.webhooks().deliver();
  s.report(candidate, Outcome::pending);
  s.github.webhooks().drop();

  s.settle();

  CHECK(s.state(pr) == "queued");
}

TEST_CASE("a run that starts for a dropped candidate is cancelled") {
  QueueScenario s;
  const int pr = s.enqueue();
  const Sha candidate = s.candidates().at(0);
  const auto branch = s.read("/queue", "/queues/0/candidates/0/branch");
  s.say(pr, who::author, "@mergebot cancel\n@mergebot merge");

  const auto late =
      s.repo.start_run({.head = candidate, .name = "full", .jobs = {{"test", Outcome::pending}}, .branch = branch});
  s.settle();

  CHECK(s.repo.run(late).outcome == Outcome::cancelled);
  s.drain();
  CHECK(s.landed(pr));
}

TEST_CASE("the queue survives a fault at each of its pushes") {
  const std::string push = GENERATE("candidate", "landing", "deletion");
  const bool after_effect = GENERATE(true, false);
  CAPTURE(push, after_effect);
  QueueScenario s;
  const Fault fault{.method = "POST", .path = git_push, .after_effect = after_effect};
  s.enqueue();
  if (push == "candidate") s.github.traffic().inject(fault);
  s.enqueue();
  s.wait(5s);
  const auto candidates = s.candidates();
  REQUIRE(candidates.size() == 2);

  if (push == "landing") s.github.traffic().inject(fault);
  if (push == "deletion") s.github.traffic().before("POST", git_push, [&] { s.github.traffic().inject(fault); });
  s.report(candidates[1]);
  for (int restarts = 0; restarts < 3 && s.step(); ++restarts) s.restart_bot();
  s.wait(5s);

  CHECK(s.repo.tip("main") == candidates[1]);
  CHECK(s.replies(1, "### Merged").size() == 1);
  CHECK(s.labels(2) == Strings{"Merged"});
  CHECK(s.candidates().empty());
}

TEST_CASE("a hotfix that wins the race against the queue's landing is kept") {
  QueueScenario s;
  const int pr = s.enqueue();
  s.github.traffic().before("POST", git_push, [&] { s.repo.commit("main", {{"hotfix", "x\n"}}); });
  s.report(s.candidates().at(0));
  s.wait(5s);
  CHECK(s.state(pr) == "queued");

  s.drain();

  CHECK(s.titles() == Strings{"Change some files", "Change 1 (#1)"});
}

TEST_CASE("a push that GitHub refuses the queue is explained") {
  SECTION("to the base") {
    QueueScenario s;
    const int pr = s.enqueue();
    s.repo.protect("main", {.refuses_pushes = true});
    s.drain();
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "bypass"));
  }
  SECTION("of a candidate") {
    Scenario s({.settings = queue_yaml(4), .github = {.bot_may_change_workflows = false}});
    const int pr = s.green_pull({.files = {{".github/workflows/full.yml", "on: push\n"}}});
    s.say(pr, who::author, "@mergebot merge");
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "Workflows: write"));
  }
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

TEST_CASE("a candidate that can never be pushed fails at the queue's timeout") {
  QueueScenario s;
  s.set_settings("queue: {enabled: true, checks: [full], timeout: 3m}");
  s.github.traffic().inject({.method = "POST", .path = git_push, .times = 1000});
  const int pr = s.enqueue();
  s.wait(5min);
  s.github.traffic().heal();
  s.wait(2min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "could not be pushed"));
}

}  // namespace mergebot::scenario
