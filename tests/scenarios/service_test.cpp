#include "scenario_kit/scenario.hpp"
#include "store/repos.hpp"
#include "store/store.hpp"

namespace mergebot::scenario {

TEST_CASE("an observing bot records its verdict and writes nothing") {
  Scenario s({.settings = "mode: observe"});
  const int good = s.green_pull();
  const int bad = s.open_pull();

  s.say(good, who::author, "@mergebot merge");
  s.say(bad, who::author, "@mergebot merge");
  s.say(bad, who::author, "@mergebot nonsense");
  s.wait(3min);

  CHECK_THAT(s.github.traffic().writes(), Catch::Equals(Strings()));
  for (const int pr : {good, bad}) CHECK(s.read("/pulls/" + std::to_string(pr), "/history") != "[]");

  s.set_settings("mode: active");
  s.wait(3min);
  CHECK_FALSE(s.landed(good));
}

TEST_CASE("a paused bot answers, and holds every landing until it is active") {
  Scenario s({.settings = "mode: paused"});
  const int plain = s.green_pull();
  const int forced = s.approved_pull();

  CHECK_THAT(s.ask(plain, who::author, "@mergebot merge"), mentions("paused"));
  CHECK_THAT(s.ask(forced, who::maintainer, "@mergebot merge -f 'cannot wait'"), mentions("paused"));
  s.wait(5min);
  CHECK(s.repo.log("main").size() == 1);

  s.set_settings("mode: active");
  CHECK(s.landed(plain));
  CHECK(s.landed(forced));
}

TEST_CASE("only allowed owners are served") {
  const auto [allowed, served] = GENERATE(table<Strings, bool>({{Strings{}, false}, {Strings{"acme", "Rival"}, true}}));
  Scenario s({.allowed_owners = allowed});
  auto& other = s.github.create_repository("rival/gadgets");
  const int issue = other.open_issue(who::stranger, "A question");
  s.settle();

  other.comment(issue, who::stranger, "@mergebot help");
  s.wait(2min);

  CHECK(other.comments(issue).size() == (served ? 2 : 1));
}

TEST_CASE("a bot account with form-encoded webhooks merges in a private repository") {
  Scenario s({.github = {.bot_is_app = false}, .form_webhooks = true});
  s.repo.make_private();
  const auto [pr, run] = s.waiting_pull({.title = "1 + 1 = 2 & 100% café"});

  s.finish_ci(run);

  CHECK(s.repo.log("main").front().title() == "1 + 1 = 2 & 100% café (#1)");
  CHECK(s.labels(pr) == Strings{"Merged"});
}

TEST_CASE("expired and revoked tokens are renewed") {
  Scenario s;
  s.repo.make_private();
  const auto [pr, run] = s.waiting_pull();
  s.wait(2h);

  s.github.traffic().before("POST", git_push, [&] { s.github.revoke_tokens(); });
  s.finish_ci(run);
  s.wait(1min);

  CHECK(s.landed(pr));
}

TEST_CASE("a renamed repository keeps its rules and its waiting merge") {
  const bool heard = GENERATE(true, false);
  CAPTURE(heard);
  Scenario s({.rules = "- {name: Kept, patterns: ['*'], approved_by: [bob], mandatory_checks_name: [pull]}"});
  const auto [pr, run] = s.waiting_pull();

  s.repo.rename("acme/gizmos");
  if (!heard) s.github.webhooks().drop();
  s.finish_ci(run);

  REQUIRE(s.landed(pr));
  CHECK_THAT(s.landings(pr).front().message, mentions("acme/gizmos/pull/1"));
  CHECK(s.read("/rules", "/rules/0/name") == "Kept");
}

TEST_CASE("a transferred repository keeps its waiting merge, under its new owner's installation") {
  Scenario s({.allowed_owners = {"acme", "globex"}});
  const auto [pr, run] = s.waiting_pull();

  s.repo.rename("globex/widgets");
  s.finish_ci(run);

  REQUIRE(s.landed(pr));
  CHECK_THAT(s.landings(pr).front().message, mentions("globex/widgets/pull/1"));
}

TEST_CASE("where the bot is uninstalled nothing lands, and it works again once it is back") {
  Scenario s;
  s.repo.make_private();
  const auto [pr, run] = s.waiting_pull();
  auto& other = s.github.create_repository("acme/gizmos");
  const int elsewhere = other.open_pull({});

  s.repo.set_installed(false);
  s.repo.finish_run(run);
  s.wait(15min);
  CHECK_FALSE(s.landed(pr));
  CHECK(s.state(pr) != "waiting");
  other.comment(elsewhere, who::author, "@mergebot help");
  s.settle();
  CHECK(other.comments(elsewhere).size() == 2);

  s.repo.set_installed(true);
  s.wait(15min);
  CHECK_FALSE(s.landed(pr));
  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
  CHECK_FALSE(includes(s.labels(pr), "merging"));
}

TEST_CASE("a late webhook from before a rename does not make a private repository public") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  s.repo.report_job(run, {"build"});
  const auto late = s.github.webhooks().take().at(0);
  s.repo.rename("acme/gizmos");
  s.repo.make_private();
  s.settle();

  s.github.webhooks().send(late);

  CHECK(s.store().read([](store::Db& db) { return store::repos(db); }).at(0).remote.is_private);
}

TEST_CASE("a new repository under an old name inherits nothing") {
  Scenario s(
      {.settings = "merge: {allow_no_checks: true}", .rules = "- {name: Open, patterns: ['*'], approved_by: []}"});
  s.repo.rename("acme/gizmos");
  s.github.webhooks().drop();
  auto& successor = s.github.create_repository("acme/widgets");
  successor.set_role(who::author, Role::write);
  const int pr = successor.open_pull({});
  s.settle();

  successor.comment(pr, who::author, "@mergebot merge");
  s.settle();

  CHECK_THAT(successor.comments(pr).back().body, mentions("Merge failed"));
  CHECK(successor.log("main").size() == 1);
}

TEST_CASE("an exhausted rate limit is waited out in silence") {
  Scenario s;
  const int pr = s.green_pull();
  s.github.set_allowance(0);
  s.say(pr, who::author, "@mergebot merge");
  const auto asked = s.github.traffic().count("GET", "/api/*");

  s.wait(55min);
  CHECK(s.github.traffic().count("GET", "/api/*") == asked);

  s.wait(10min);
  CHECK(s.landed(pr));
}

TEST_CASE("Retry-After is obeyed") {
  Scenario s;
  const int pr = s.open_pull();
  s.github.traffic().inject({.method = "POST",
                             .path = "*/issues/1/comments",
                             .status = 403,
                             .headers = {{"Retry-After", "300"}},
                             .message = "You have exceeded a secondary rate limit"});
  s.say(pr, who::author, "@mergebot help");

  s.wait(290s);
  CHECK(s.replies(pr).empty());
  s.wait(1min);
  CHECK(s.replies(pr).size() == 1);
}

TEST_CASE("the last fifth of the rate limit is kept for landings") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const int forced = s.approved_pull();
  const int idle = s.open_pull();
  s.github.set_allowance(900);
  s.wait(2min);

  s.approve(pr, who::maintainer);  // The facts must be read again.
  s.finish_ci(run);
  s.say(forced, who::maintainer, "@mergebot merge -f 'cannot wait'");

  CHECK(s.landed(pr));
  CHECK(s.landed(forced));
  CHECK(s.labels(pr) == Strings{"Merged"});
  CHECK(s.ask(idle, who::author, "@mergebot status").empty());
  s.wait(61min);
  CHECK(s.replies(idle).size() == 1);
}

}  // namespace mergebot::scenario
