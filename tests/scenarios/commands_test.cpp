#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {

TEST_CASE("a command needs the commenter's right") {
  const auto [by, command] = GENERATE(table<std::string, std::string>({
      {who::stranger, "merge"},
      {who::triager, "merge"},
      {who::outsider, "merge -i"},
      {who::reviewer, "merge -f 'cannot wait'"},
      {who::stranger, "label 'topic: docs'"},
  }));
  CAPTURE(by, command);
  Scenario s;
  s.repo.define_labels({"topic: docs"});
  const int pr = s.green_pull({.author = who::outsider});

  const auto comment = s.say(pr, by, "@mergebot " + command);

  CHECK(s.replies(pr).size() == 1);
  CHECK(s.repo.reactions(comment).empty());
  CHECK(s.labels(pr).empty());
  CHECK_FALSE(s.landed(pr));
  CHECK(s.audit().front().actor == by);
}

TEST_CASE("rights are read when the command runs") {
  Scenario s({.settings = "permissions: {merge: [acme/release, maintain]}"});
  const int first = s.green_pull();
  const int second = s.green_pull();
  const int third = s.green_pull();
  s.github.set_team("acme/release", {who::triager});
  s.say(first, who::triager, "@mergebot merge");
  s.say(second, who::maintainer, "@mergebot merge");
  CHECK(s.landed(first));
  CHECK(s.landed(second));

  s.github.set_team("acme/release", {});
  s.repo.set_role(who::maintainer, Role::write);

  CHECK_THAT(s.ask(third, who::triager, "@mergebot merge"), mentions("acme/release", "maintain"));
  CHECK_THAT(s.ask(third, who::maintainer, "@mergebot merge"), mentions("acme/release", "maintain"));
  CHECK_FALSE(s.landed(third));
}

TEST_CASE("a line that does not parse gets one reply, and no line runs") {
  Scenario s;
  const int pr = s.green_pull();

  CHECK_THAT(s.ask(pr, who::author, "@mergebot please merge"), mentions("usage", "@mergebot merge"));
  CHECK_THAT(s.ask(pr, who::maintainer, "@mergebot merge -f now"), mentions("two words"));
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge\n@mergebot merge --bogus"), mentions("--bogus"));

  CHECK(s.replies(pr).size() == 3);
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("quoted, fenced, hidden, edited-in and the bot's own commands do not run") {
  Scenario s({.settings = "permissions: {merge: [anyone]}"});
  const int pr = s.green_pull();

  s.say(pr, who::author, "> @mergebot merge\n\n```\n@mergebot merge\n```\n<!--\n@mergebot merge\n-->");
  s.repo.edit_comment(s.say(pr, who::author, "Looks fine"), "@mergebot merge");
  s.say(pr, s.github.bot_login(), "@mergebot merge");
  s.wait(3min);

  CHECK(s.state(pr) == "idle");
}

TEST_CASE("a review can approve and merge at once") {
  Scenario s;
  const int pr = s.open_pull();
  s.run_ci(pr);

  s.repo.review(pr, who::reviewer, ReviewState::approved, "Thanks!\r\n  @MergeBot merge");
  s.settle();

  CHECK(s.landed(pr));
}

TEST_CASE("the lines of a comment run in order") {
  Scenario s({.settings = "labels: {required: [['topic:*']]}"});
  s.repo.define_labels({"topic: docs"});
  const int pr = s.green_pull({.author = who::outsider});

  s.say(pr, who::outsider, "@mergebot label 'topic: docs'\n@mergebot merge");

  CHECK(s.landed(pr));
}

TEST_CASE("label adds only labels that exist and that the commenter may add") {
  Scenario s;
  s.repo.define_labels({"topic: not user facing", "high priority", "bug"});
  const int pr = s.open_pull({.author = who::outsider});

  s.say(pr, who::outsider, "@mergebot label topic: not user facing");
  CHECK(s.labels(pr) == Strings{"topic: not user facing"});
  CHECK_THAT(s.ask(pr, who::outsider, "@mergebot label bug"), mentions("bug", "triage"));
  CHECK_THAT(s.ask(pr, who::triager, "@mergebot label 'high priorty'"), mentions("high priority"));
  CHECK(s.labels(pr).size() == 1);

  s.say(pr, who::triager, "@mergebot label bug 'high priority'");
  CHECK(s.labels(pr) == Strings{"topic: not user facing", "bug", "high priority"});
}

TEST_CASE("only label and help work on an issue") {
  Scenario s;
  s.repo.define_labels({"bug"});
  const int issue = s.repo.open_issue(who::stranger, "It rattles");

  s.say(issue, who::triager, "@mergebot label bug");
  CHECK(s.labels(issue) == Strings{"bug"});
  CHECK_THAT(s.ask(issue, who::stranger, "@mergebot help"), mentions("merge", "label"));
  CHECK_THAT(s.ask(issue, who::maintainer, "@mergebot merge"), mentions("pull request") || mentions("PR"));
  CHECK(s.labels(issue) == Strings{"bug"});
}

TEST_CASE("cancel stops a waiting merge, which can be asked for again") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.say(pr, who::stranger, "@mergebot cancel");
  CHECK(s.state(pr) == "waiting");

  s.say(pr, who::author, "@mergebot cancel");
  s.finish_ci(run);
  CHECK(s.state(pr) == "cancelled");
  CHECK(s.labels(pr).empty());
  CHECK_FALSE(s.landed(pr));

  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("status names the blockers and starts nothing") {
  Scenario s;
  const int pr = s.open_pull({.labels = {"do not merge"}});
  s.run_ci(pr, {{"test", Outcome::pending}});

  CHECK_THAT(s.ask(pr, who::stranger, "@mergebot status"), mentions("do not merge", "approv", "pull / test"));
  CHECK(s.state(pr) == "idle");
}

TEST_CASE("help shows this repository's permissions and runs nothing") {
  Scenario s({.settings = "permissions: {force: [acme/oncall]}"});
  const int pr = s.green_pull();

  CHECK_THAT(s.ask(pr, who::stranger, "@mergebot help"), mentions("merge", "revert", "cherry-pick", "acme/oncall"));
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge --help"), mentions("--force"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("someone without write access gets at most 20 replies an hour") {
  Scenario s;
  const int pr = s.open_pull();

  for (int times = 0; times < 23; ++times)
    s.say(pr, who::stranger, times % 2 ? "@mergebot help" : "@mergebot nonsense");
  CHECK(s.replies(pr).size() == 20);
  CHECK_FALSE(s.ask(pr, who::reviewer, "@mergebot help").empty());

  s.wait(61min);
  CHECK(s.replies(pr).size() == 21);
  CHECK_FALSE(s.ask(pr, who::stranger, "@mergebot help").empty());
}

TEST_CASE("a command written before the present head arrived is refused") {
  const std::string order = GENERATE("in order", "reversed", "push unheard");
  CAPTURE(order);
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const int pr = s.green_pull();
  s.repo.comment(pr, who::reviewer, "@mergebot merge");
  const auto command = s.github.webhooks().take();
  s.clock.advance(5s);
  s.repo.start_run({.head = s.repo.push_to(pr, {{"unseen.txt", "unseen\n"}}), .jobs = {{"test"}}});

  if (order == "push unheard") s.github.webhooks().drop();
  if (order == "reversed") s.settle();
  s.github.webhooks().send(command.front());
  s.wait(2min);

  CHECK_FALSE(s.landed(pr));
  CHECK(s.replies(pr).size() == 1);
  s.say(pr, who::reviewer, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a command in the same second as the push is in time") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const int pr = s.approved_pull();

  s.repo.push_to(pr, {{"more.txt", "more\n"}});
  s.repo.comment(pr, who::author, "@mergebot merge");
  s.clock.advance(30s);
  s.run_ci(pr);

  CHECK(s.landed(pr));
}

TEST_CASE("a force push of an old commit does not make it old") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: writers}"});
  const int pr = s.green_pull();
  const Sha prepared = s.repo.commit("elsewhere", {{"unseen.txt", "unseen\n"}});
  s.run_ci(prepared);
  s.repo.comment(pr, who::reviewer, "@mergebot merge");
  s.clock.advance(5s);

  s.repo.force_push(pr, prepared);
  s.github.webhooks().reverse();
  s.settle();

  CHECK_FALSE(s.landed(pr));
}

}  // namespace mergebot::scenario
