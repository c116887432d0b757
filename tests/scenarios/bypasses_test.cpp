#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <atomic>
#include <mutex>

#include "http/server.hpp"
#include "scenario_kit/scenario.hpp"
#include "store/audit.hpp"
#include "store/store.hpp"

namespace mergebot::scenario {
namespace {

class ChatServer {
 public:
  [[nodiscard]] std::string url() const { return fmt::format("http://127.0.0.1:{}/hook-secret", server_.port()); }
  [[nodiscard]] Strings notices() {
    const std::scoped_lock lock(mutex_);
    return notices_;
  }

  std::atomic<int> status = 200;

 private:
  std::mutex mutex_;
  Strings notices_;
  http::Server server_{{.host = "127.0.0.1", .port = 0},
                       [this](const http::Request& request, const http::Respond& respond) {
                         if (const std::scoped_lock lock(mutex_); status == 200)
                           notices_.push_back(nlohmann::json::parse(request.body).at("text"));
                         respond({.status = status});
                       }};
};

/// Oldest first, as "actor action #pull detail".
Strings bypasses_in(const Scenario& s) {
  Strings lines;
  for (const auto& entry : nlohmann::json::parse(s.read("/audit?bypasses=1", "/entries"))) {
    lines.insert(lines.begin(),
                 fmt::format("{} {} #{} {}", entry["actor"].get<std::string>(), entry["action"].get<std::string>(),
                             entry["pull"].dump(), entry["detail"].get<std::string>()));
  }
  return lines;
}

}  // namespace

TEST_CASE("a forced merge is audited as having skipped the queue") {
  Scenario s({.settings = "merge: {method: push}\nqueue: {enabled: true, checks: [pull]}"});
  s.say(s.green_pull(), who::maintainer, "@mergebot merge -f 'main is broken'");
  CHECK_THAT(bypasses_in(s).at(0), mentions("force_merged #1", "the queue"));
}

TEST_CASE("the button and a direct push are bypasses, once each, and the bot's own commits are none") {
  const std::string method = GENERATE("push", "squash", "rebase");
  Scenario s({.settings = "merge: {method: " + method + "}"});
  const int own = s.open_pull();
  s.push_to(own, {{"second.txt", "x\n"}});
  s.approve(own);
  s.run_ci(own);
  s.say(own, who::author, "@mergebot merge");
  REQUIRE(s.state(own) == "merged");
  s.say(own, who::reviewer, "@mergebot revert -m 'it broke' -c weird");
  REQUIRE(s.state(own) == "reverted");

  const int by_hand = s.open_pull();
  const auto merged = s.repo.merge(by_hand, who::maintainer);
  const auto first = s.repo.commit("main", {{"a.txt", "x\n"}}, "First", who::reviewer);
  const auto second = s.repo.commit("main", {{"b.txt", "x\n"}}, "Second", who::reviewer);
  s.github.webhooks().drop();
  s.wait(3min);

  const auto found = bypasses_in(s);
  REQUIRE(found.size() == 2);
  CHECK_THAT(found[0], mentions(fmt::format("carol landed_outside #{} {}", by_hand, merged)));
  CHECK_THAT(found[1], mentions("bob landed_outside #null " + second, short_sha(first) + " First"));
}

TEST_CASE("a merge whose answer was lost is not taken for somebody else's") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge", .status = 502, .after_effect = true});
  s.say(pr, who::author, "@mergebot merge");
  s.wait(2min);
  REQUIRE(s.state(pr) == "merged");
  CHECK(bypasses_in(s).empty());
}

TEST_CASE("the button is a bypass also while the bot is asking for the same merge") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().before("PUT", "*/merge", [&] { s.repo.merge(pr, who::maintainer); });
  s.say(pr, who::author, "@mergebot merge");
  s.wait(2min);
  CHECK(s.replies(pr, "Merge failed").empty());
  CHECK_FALSE(includes(s.labels(pr), "merging"));
  CHECK_THAT(join(bypasses_in(s), "\n"), mentions("carol landed_outside"));
}

TEST_CASE("a request to merge that came to nothing does not hold up the audit") {
  Scenario s({.settings = "merge: {method: squash}"});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge", .status = 502, .times = 100});
  s.say(pr, who::author, "@mergebot merge");
  s.say(pr, who::author, "@mergebot cancel");
  const auto pushed = s.repo.commit("main", {{"a.txt", "x\n"}});
  s.wait(5min);
  REQUIRE(s.state(pr) == "cancelled");
  CHECK_THAT(join(bypasses_in(s), "\n"), mentions("landed_outside", pushed));
}

TEST_CASE("a push is audited though it came before a new repository could first be read") {
  Scenario s;
  s.github.traffic().inject({.method = "GET", .path = "*/branches/*", .times = 1000});
  auto& added = s.github.create_repository("acme/gadgets", {{"README.md", "x\n"}});
  s.wait(10s);
  const auto pushed = added.commit("main", {{"a.txt", "x\n"}});
  s.wait(3min);
  s.github.traffic().heal();
  s.wait(2min);
  const auto log = s.store().read([](store::Db& db) { return store::audit_entries_under(db, "", {.bypasses = true}); });
  REQUIRE(log.size() == 1);
  CHECK_THAT(log[0].actor + log[0].detail, mentions(who::author, pushed));
}

TEST_CASE("every served branch is watched, also for a forced push, and no other") {
  Scenario s({.settings = "merge: {branches: ['release/*']}"});
  const auto start = s.repo.tip("main");
  s.repo.set_branch("release/1", start);
  s.repo.commit("topic", {{"a.txt", "x\n"}});
  s.wait(2min);
  const auto pushed = s.repo.commit("release/1", {{"a.txt", "x\n"}});
  s.settle();
  s.repo.set_branch("release/1", start, who::maintainer);
  s.github.webhooks().drop();
  s.wait(2min);

  const auto found = bypasses_in(s);
  REQUIRE(found.size() == 2);
  CHECK_THAT(found[0], mentions("alice landed_outside", pushed + " on release/1"));
  CHECK_THAT(found[1], mentions("carol landed_outside", "a forced push replaced " + pushed));
}

TEST_CASE("a revert during a freeze is a bypass, and both are announced") {
  ChatServer chat;
  Scenario s({.settings = "{merge: {method: push}, notify: {Oncall: [bypass, revert]}}",
              .channels = {{"oncall", chat.url()}}});
  const int pr = s.merged_pull({.title = "<!channel> hello"});
  const int outage = s.repo.open_issue(who::maintainer, "Outage", "MERGE BLOCKING");
  s.repo.add_label(outage, "ci: sev");
  s.say(pr, who::reviewer, "@mergebot revert -m 'it broke' -c weird");

  CHECK_THAT(join(bypasses_in(s), "\n"), mentions("bob reverted_in_freeze", fmt::format("merge freeze (#{})", outage)));
  const auto notices = chat.notices();
  REQUIRE(notices.size() == 2);
  CHECK_THAT(notices[0],
             mentions("Reverted: acme/widgets#1", "&lt;!channel&gt; hello", "it broke", s.repo.url() + "/pull/1"));
  CHECK_THAT(notices[1], mentions("Reverted during a freeze"));
}

TEST_CASE("a channel that is down delays no landing, and gets its notices in order once it is back") {
  ChatServer down;
  ChatServer up;
  down.status = 503;
  Scenario s({.settings = "{merge: {method: push}, notify: {down: bypass, up: bypass, unknown: bypass}}",
              .channels = {{"down", down.url()}, {"up", up.url()}}});
  for (const char* title : {"One", "Two"}) {
    const int pr = s.approved_pull({.title = title});
    s.say(pr, who::maintainer, "@mergebot merge -f 'CI is down'");
    CHECK(s.landed(pr));
    s.wait(10s);
  }
  CHECK(up.notices().size() == 2);
  CHECK_THAT(s.read("/audit", "/entries"), mentions("task_failed", "channel unknown"));

  s.restart_bot();
  down.status = 200;
  s.wait(2min);
  CHECK(down.notices() == up.notices());
  CHECK_THAT(s.log(), mentions("channel down answered with status 503") && !mentions("hook-secret"));
}

}  // namespace mergebot::scenario
