#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

void check_merged_exactly_once(const Scenario& s, int pr) {
  CHECK(s.landings(pr).size() == 1);
  CHECK(s.replies(pr, "Merge started").size() <= 1);
  CHECK(s.replies(pr, "Merge failed").empty());
  CHECK(s.replies(pr, s.repo.tip("main")).size() == 1);
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK_FALSE(s.repo.pull(pr).open);
  CHECK(s.state(pr) == "merged");
}

}  // namespace

TEST_CASE("repeated and shuffled webhooks merge once") {
  const unsigned seed = GENERATE(1U, 2U, 3U);
  CAPTURE(seed);
  Scenario s;
  const int pr = s.repo.open_pull({});
  const auto run = s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {{"test", Outcome::pending}}});
  s.repo.review(pr, who::reviewer, ReviewState::approved);
  s.repo.comment(pr, who::author, "@mergebot merge");
  s.repo.finish_run(run);
  s.github.webhooks().duplicate();
  s.github.webhooks().shuffle(seed);

  for (const auto& delivery : s.github.webhooks().take()) {
    s.github.webhooks().send(delivery);
    s.settle();
  }
  s.wait(2min);

  check_merged_exactly_once(s, pr);
}

TEST_CASE("a redelivered command does not run again, even after a restart") {
  Scenario s;
  const int pr = s.open_pull();
  s.repo.comment(pr, who::author, "@mergebot status");
  auto delivery = s.github.webhooks().take().front();

  s.github.webhooks().send(delivery);
  s.settle();
  s.restart_bot();
  s.github.webhooks().send(delivery);
  delivery.id = "from-a-second-hook";
  s.github.webhooks().send(delivery);
  s.wait(2min);

  CHECK(s.replies(pr).size() == 1);
}

TEST_CASE("a late webhook of an old failure does not end the merge") {
  Scenario s;
  const int pr = s.approved_pull();
  const auto run = s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {{"test", Outcome::failure}}});
  const auto late = s.github.webhooks().take();
  s.repo.rerun_failed_jobs(run);
  s.say(pr, who::author, "@mergebot merge");

  for (const auto& delivery : late) s.github.webhooks().send(delivery);
  s.settle();
  s.finish_ci(run);

  check_merged_exactly_once(s, pr);
}

TEST_CASE("a merge goes through with no webhooks at all") {
  Scenario s;
  const int pr = s.repo.open_pull({});
  const auto run = s.repo.start_run({.head = s.repo.pull(pr).head, .jobs = {{"test", Outcome::pending}}});
  s.repo.review(pr, who::reviewer, ReviewState::approved);
  s.repo.comment(pr, who::author, "@mergebot merge");
  s.github.webhooks().drop();
  s.wait(2min);
  CHECK(s.state(pr) == "waiting");

  s.repo.finish_run(run);
  s.github.webhooks().drop();
  s.wait(2min);

  check_merged_exactly_once(s, pr);
}

TEST_CASE("what went unheard is read afresh before landing") {
  const std::string unheard = GENERATE("failure", "push", "blocking label", "freeze", "lost role");
  CAPTURE(unheard);
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const auto [pr, run] = s.waiting_pull();

  if (unheard == "failure") s.repo.set_status(s.repo.pull(pr).head, "ci/docs", Outcome::failure);
  if (unheard == "push") s.repo.push_to(pr, {{"late.txt", "late\n"}});
  if (unheard == "blocking label") s.repo.add_label(pr, "do not merge");
  if (unheard == "freeze") s.repo.add_label(s.repo.open_issue(who::maintainer, "Down", "MERGE BLOCKING"), "ci: sev");
  if (unheard == "lost role") s.repo.set_role(who::reviewer, Role::read);
  s.github.webhooks().drop();
  s.finish_ci(run);

  if (unheard == "freeze") {
    CHECK_THAT(s.ask(pr, who::author, "@mergebot status"), mentions("#2"));
    CHECK(s.state(pr) == "waiting");
  } else {
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed"));
  }
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("a command given while the bot was down") {
  Scenario s;
  const int pr = s.green_pull();
  s.stop_bot();
  const auto comeback = [&](Duration absence) {
    s.wait(absence);
    s.restart_bot();
    s.wait(3min);
  };

  SECTION("runs once") {
    s.say(pr, who::author, "@mergebot merge");
    comeback(1h);
    check_merged_exactly_once(s, pr);
  }
  SECTION("runs from a review too") {
    s.repo.review(pr, who::maintainer, ReviewState::approved, "@mergebot merge");
    comeback(1h);
    check_merged_exactly_once(s, pr);
  }
  SECTION("must be said again if it was edited") {
    const auto comment = s.say(pr, who::author, "Looks fine");
    s.clock.advance(2s);
    s.repo.edit_comment(comment, "@mergebot merge");
    comeback(1h);
    CHECK(s.replies(pr, "again").size() == 1);
    CHECK_FALSE(s.landed(pr));
  }
  SECTION("must be said again if it is too old") {
    s.say(pr, who::author, "@mergebot merge");
    comeback(7h);
    CHECK(s.replies(pr, "again").size() == 1);
    CHECK_FALSE(s.landed(pr));
  }
}

TEST_CASE("a command from before the bot first saw the repository never runs") {
  Scenario s;
  auto& older = s.github.create_repository("acme/older");
  const int issue = older.open_issue(who::stranger, "A question");
  older.comment(issue, who::stranger, "@mergebot help");
  s.github.webhooks().drop();
  s.wait(10s);

  older.commit("main", {{"news.txt", "news\n"}});
  s.wait(3min);

  CHECK(older.comments(issue).size() == 1);
}

TEST_CASE("a restart after every task changes nothing") {
  const std::string method = GENERATE("push", "squash");
  CAPTURE(method);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const auto limp_on = [&] {
    // Each start adds a catch-up to the tasks, so this never runs out of them.
    for (int tasks = 0; tasks < 12; ++tasks) {
      s.step();
      s.restart_bot();
    }
  };
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});

  s.repo.comment(pr, who::author, "@mergebot merge");
  limp_on();
  s.repo.finish_run(run);
  limp_on();
  s.settle();

  check_merged_exactly_once(s, pr);
}

TEST_CASE("a write that fails, or whose answer is lost, happens exactly once") {
  const auto [method, verb, path] = GENERATE(table<std::string, std::string, std::string>({
      {"push", "POST", git_push},
      {"squash", "PUT", "*/pulls/1/merge"},
      {"push", "POST", "*/issues/1/comments"},
      {"push", "POST", "*/issues/1/labels"},
  }));
  const bool took_effect = GENERATE(false, true);
  CAPTURE(method, path, took_effect);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const int pr = s.green_pull();
  s.github.traffic().inject(
      {.method = verb, .path = path, .status = took_effect ? http::hang_up : 502, .after_effect = took_effect});

  s.repo.comment(pr, who::author, "@mergebot merge");
  while (!s.github.traffic().unmet().empty() && s.step()) continue;
  s.stop_bot();
  s.settle();
  s.restart_bot();
  s.wait(3min);

  check_merged_exactly_once(s, pr);
}

TEST_CASE("a push whose answer was lost is recognised under later commits") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});
  s.repo.comment(pr, who::author, "@mergebot merge");
  while (!s.github.traffic().unmet().empty() && s.step()) continue;

  s.repo.commit("main", {{"src/change_1.txt", File::removed()}}, "Take it out by hand");
  s.wait(3min);

  REQUIRE(s.landings(pr).size() == 1);
  CHECK(s.replies(pr, s.landings(pr).front().id).size() == 1);
  CHECK(s.state(pr) == "merged");
}

TEST_CASE("a merge request that arrives after the PR was closed and reopened is still announced") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge"});
  s.repo.comment(pr, who::author, "@mergebot merge");
  while (!s.github.traffic().unmet().empty() && s.step()) continue;
  s.repo.close(pr, who::author);
  s.settle();
  REQUIRE(s.state(pr) == "cancelled");
  s.repo.reopen(pr, who::author);

  const Sha commit = s.repo.merge(pr, s.github.bot_login());
  s.wait(2min);

  CHECK(s.replies(pr, commit).size() == 1);
  CHECK(s.state(pr) == "merged");
}

TEST_CASE("a PR whose base changes while GitHub merges it is taken off that base again") {
  Scenario s({.settings = "merge: {method: squash}"});
  const Sha release_tip = s.repo.commit("release", {{"release.txt", "1\n"}});
  const int pr = s.green_pull();
  const Sha main_tip = s.repo.tip("main");
  s.github.traffic().before("PUT", "*/merge", [&] { s.repo.retarget(pr, "release"); });
  if (GENERATE(false, true)) s.github.traffic().inject({.method = "PUT", .path = "*/merge", .after_effect = true});

  s.say(pr, who::reviewer, "@mergebot merge");
  s.wait(2min);

  CHECK(s.replies(pr, "Landed on `release` as " + s.repo.log("release").at(1).id).size() == 1);
  CHECK(s.replies(pr, "approved and tested for `main`").size() == 1);
  CHECK(s.repo.git({"diff", release_tip, "release"}).empty());
  CHECK(s.repo.tip("main") == main_tip);
}

TEST_CASE("a PR is not pushed to its new base while a push to the old one may still arrive") {
  Scenario s({.settings = "merge: {method: push, branches: [release], keep_approvals: all}"});
  const Sha release_tip = s.repo.commit("release", {{"release.txt", "1\n"}});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "POST", .path = git_push, .times = 100});
  s.say(pr, who::reviewer, "@mergebot merge");
  s.repo.retarget(pr, "release");
  s.wait(30s);
  s.github.traffic().heal();
  s.run_ci(pr);

  s.say(pr, who::reviewer, "@mergebot merge");
  s.wait(1min);
  CHECK(s.repo.tip("release") == release_tip);

  s.wait(3min);
  CHECK(s.replies(pr, "Landed on `release` as " + s.repo.tip("release")).size() == 1);
}

TEST_CASE("a command outlasts an outage of GitHub") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "GET", .path = "*", .status = 503, .times = 1000});
  s.say(pr, who::author, "@mergebot merge");
  s.wait(20min);
  CHECK_FALSE(s.landed(pr));

  s.github.traffic().heal();
  s.wait(30min);

  check_merged_exactly_once(s, pr);
}

TEST_CASE("a base that moves during the push is built on again") {
  Scenario s;
  const int pr = s.green_pull({.files = {{"README.md", "mine\n"}}});
  const std::string path = GENERATE("other.txt", "README.md");
  CAPTURE(path);
  Sha rival;
  s.github.traffic().before("POST", git_push, [&] { rival = s.repo.commit("main", {{path, "theirs\n"}}); });

  s.say(pr, who::author, "@mergebot merge");
  s.wait(1min);

  CHECK(s.repo.file("main", path) == "theirs\n");
  if (path == "README.md") {
    CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "conflict"));
  } else {
    check_merged_exactly_once(s, pr);
    CHECK(s.repo.log("main").front().parents == std::vector{rival});
  }
}

TEST_CASE("a commit pushed to the PR at the last moment does not land") {
  const auto [method, verb, path] = GENERATE(
      table<std::string, std::string, std::string>({{"push", "POST", git_push}, {"squash", "PUT", "*/pulls/1/merge"}}));
  CAPTURE(method);
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const int pr = s.green_pull();
  s.github.traffic().before(verb, path, [&] { s.repo.push_to(pr, {{"late.txt", "late\n"}}); });

  s.say(pr, who::author, "@mergebot merge");
  s.wait(1min);

  CHECK_FALSE(s.repo.file("main", "late.txt"));
  CHECK(s.state(pr) == (method == "push" ? "merged" : "failed"));
  CHECK_FALSE(includes(s.labels(pr), "merging"));
}

}  // namespace mergebot::scenario
