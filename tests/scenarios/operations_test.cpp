#include <filesystem>

#include "http/client.hpp"
#include "scenario_kit/scenario.hpp"
#include "store/backup.hpp"
#include "store/store.hpp"
#include "support/temporary_directory.hpp"

namespace mergebot::scenario {
namespace {

std::string metrics_of(const Scenario& s) {
  return http::make_client({})->send({.target = s.bot_url() + "/metrics"}, {}).body;
}

int charged_requests(const Scenario& s) {
  const auto exchanges = s.github.traffic().exchanges();
  return static_cast<int>(
      std::ranges::count_if(exchanges, [](const sandbox::Exchange& each) { return each.status != 304; }));
}

int rows_in(Scenario& s, const std::string& table) {
  return s.store().read(
      [&](store::Db& db) { return *db.first("SELECT count(*) FROM " + table, {}, &store::Row::number); });
}

}  // namespace

TEST_CASE("metrics count deliveries, merges and the allowance, and name no repository") {
  Scenario s;
  s.merged_pull();
  s.waiting_pull();
  s.say(s.open_pull(), who::author, "@mergebot merge");

  const auto text = metrics_of(s);
  CHECK_THAT(text,
             mentions("mergebot_merges_total{outcome=\"merged\"} 1", "mergebot_merges_total{outcome=\"failed\"} 1",
                      "mergebot_merges_active 1", "mergebot_tasks_due 0", "mergebot_webhooks_total{status=\"202\"}",
                      "mergebot_merge_seconds_bucket", "mergebot_github_allowance_remaining{installation="));
  CHECK_THAT(text, !mentions("widgets"));
}

TEST_CASE("a PR whose requests keep failing holds up no other, and shows in the log and the metrics") {
  Scenario s;
  const int stuck = s.green_pull();
  s.github.traffic().inject({.method = "GET", .path = "*/pulls/" + std::to_string(stuck), .times = 1000});
  s.say(stuck, who::author, "@mergebot merge");

  s.merged_pull();
  CHECK_THAT(metrics_of(s), mentions("mergebot_tasks_failing{repository_id="));
  CHECK_THAT(s.log(), mentions("tried again: repo=acme/widgets task=command pull=1 delivery="));

  s.github.traffic().heal();
  s.wait(2min);
  CHECK(s.landed(stuck));
}

TEST_CASE("an event that cannot be stored is refused, and the next is taken") {
  Scenario s;
  const int pr = s.green_pull();
  s.store().write([](store::Db& db) {
    db.run_script(
        "CREATE TRIGGER poison BEFORE INSERT ON remarks WHEN new.body = '@poison' BEGIN SELECT raise(ABORT, "
        "'poisoned'); END");
  });
  s.repo.comment(pr, who::stranger, "@poison");
  CHECK(s.github.webhooks().send(s.github.webhooks().take().at(0)) == 503);
  s.github.webhooks().forget_failures();

  s.say(pr, who::author, "@mergebot merge");
  CHECK(s.landed(pr));
  CHECK_THAT(s.log(), mentions("event refused", "poisoned"));
  s.merged_pull();
  s.wait(2min);
}

TEST_CASE("with a full disk deliveries get a 5xx, and their commands run once there is room") {
  Scenario s;
  const int pr = s.green_pull();
  const auto limit_pages = [&](int pages) {
    s.store().write([&](store::Db& db) { db.run_script("PRAGMA max_page_count = " + std::to_string(pages)); });
  };
  limit_pages(1);
  s.repo.comment(pr, who::author, "@mergebot merge\n\n" + std::string(60000, 'x'));
  CHECK(s.github.webhooks().send(s.github.webhooks().take().at(0)) == 503);
  s.github.webhooks().forget_failures();
  const auto readiness = [&] { return http::make_client({})->send({.target = s.bot_url() + "/readyz"}, {}).status; };
  CHECK(readiness() == 503);

  limit_pages(1'000'000);
  CHECK(readiness() == 200);
  s.wait(2min);
  CHECK(s.landed(pr));
}

TEST_CASE("a restored backup has the rules and the history, and repeats nothing that was done since") {
  Scenario s;
  const testing::TemporaryDirectory elsewhere;
  const auto copy = elsewhere.path() / "backup.db";
  const int earlier = s.merged_pull();
  const auto [cancelled, run] = s.waiting_pull();
  store::back_up(s.data_directory() / "mergebot.db", copy);
  CHECK_THROWS_WITH(store::back_up(s.data_directory() / "mergebot.db", copy), Catch::Contains("exists"));
  s.say(cancelled, who::author, "@mergebot cancel");
  s.finish_ci(run);
  const int later = s.green_pull();
  s.repo.comment(later, who::author, "@mergebot merge");
  const auto command = s.github.webhooks().take().at(0);
  s.github.webhooks().send(command);
  s.settle();
  const auto replies_before = s.replies(later);

  s.stop_bot();
  remove_all(s.data_directory());
  create_directory(s.data_directory());
  copy_file(copy, s.data_directory() / "mergebot.db");
  s.restart_bot();
  s.github.webhooks().send(command);
  s.wait(3min);

  CHECK(s.read("/rules", "/rules/0/name") == "Everything");
  CHECK(s.state(earlier) == "merged");
  CHECK(s.replies(later) == replies_before);
  CHECK_FALSE(s.landed(cancelled));
  CHECK_THAT(s.last_reply(cancelled), mentions("Merge failed", "backup"));
  s.say(cancelled, who::author, "@mergebot merge");
  CHECK(s.landed(cancelled));
}

TEST_CASE("what landed or was reverted after the backup is learnt from the branch") {
  const std::string method = GENERATE("push", "squash");
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const testing::TemporaryDirectory elsewhere;
  const auto copy = elsewhere.path() / "backup.db";
  const std::string revert = "@mergebot revert -m 'breaks the nightly build' -c nosignal";
  const auto [waiting, run] = s.waiting_pull();
  store::back_up(s.data_directory() / "mergebot.db", copy);
  s.finish_ci(run);
  const int later = s.merged_pull();
  const int undone = s.merged_pull();
  s.say(undone, who::maintainer, revert);
  const auto replies_before = s.replies(waiting);

  s.stop_bot();
  remove_all(s.data_directory());
  create_directory(s.data_directory());
  copy_file(copy, s.data_directory() / "mergebot.db");
  s.restart_bot();
  s.wait(3min);

  CHECK(s.replies(waiting) == replies_before);
  CHECK(s.state(waiting) == "merged");
  const Sha tip = s.repo.tip("main");
  s.say(undone, who::maintainer, revert);
  CHECK(s.repo.tip("main") == tip);
  for (const int pull : {later, waiting}) s.say(pull, who::maintainer, revert);

  CHECK(s.repo.git({"diff", s.repo.log("main").back().id, "main"}).empty());
  CHECK(std::ranges::count(s.audit(), "landed_outside", &AuditLine::action) == 0);
}

TEST_CASE("what landed on another base after the backup can be reverted") {
  Scenario s({.settings = "merge: {method: push, branches: [release]}"});
  const testing::TemporaryDirectory elsewhere;
  s.repo.set_branch("release", s.repo.tip("main"));
  s.wait(2min);
  store::back_up(s.data_directory() / "mergebot.db", elsewhere.path() / "backup.db");
  const int pull = s.green_pull({.base = "release"});
  s.say(pull, who::author, "@mergebot merge");
  REQUIRE(s.landed(pull, "release"));

  s.stop_bot();
  remove_all(s.data_directory());
  create_directory(s.data_directory());
  copy_file(elsewhere.path() / "backup.db", s.data_directory() / "mergebot.db");
  s.restart_bot();
  s.wait(3min);
  s.say(pull, who::maintainer, "@mergebot revert -m 'breaks the nightly build' -c nosignal");

  CHECK(s.repo.log("release").size() == 3);
  CHECK(s.repo.git({"diff", "main", "release"}).empty());
}

TEST_CASE("the inbox is pruned, and a comment that has been forgotten does not run again") {
  Scenario s;
  const int pr = s.open_pull();
  s.say(pr, who::author, "@mergebot help");
  REQUIRE(rows_in(s, "deliveries") > 0);

  s.wait(std::chrono::days(10));
  CHECK(rows_in(s, "deliveries") == 0);
  CHECK(rows_in(s, "remarks") > 0);
  s.wait(std::chrono::days(90));
  CHECK(rows_in(s, "remarks") == 0);
  CHECK(s.replies(pr).size() == 1);
}

TEST_CASE("while nothing changes, catching up costs nothing of the allowance") {
  Scenario s;
  s.waiting_pull();
  s.wait(7min);
  const int before = charged_requests(s);
  s.wait(20min);
  CHECK(charged_requests(s) == before);
}

TEST_CASE("among more merges than are rechecked in a round, an unheard finish is found in the next") {
  Scenario s;
  std::vector<Waiting> waiting;
  while (waiting.size() < 8) waiting.push_back(s.waiting_pull());
  s.repo.finish_run(waiting.back().run, Outcome::success);
  s.github.webhooks().drop();

  s.wait(61s);
  CHECK(s.landed(waiting.back().pull));
}

}  // namespace mergebot::scenario
