#include "web/browser.hpp"

namespace mergebot::scenario {
namespace {

Sha newest_candidate(const Scenario& s) {
  for (const auto& [name, tip] : s.repo.branches()) {
    if (name.starts_with("mergebot/queue/")) return tip;
  }
  FAIL("there is no candidate");
  return {};
}

TEST_CASE("A merge that has ended does not read like a live one") {
  Scenario s({.settings = "merge: {method: push, timeout: 5m}"});
  const auto [pr, run] = s.waiting_pull();
  Browser browser(s);
  CHECK_THAT(browser.read_pull(pr), mentions("Waiting", "It will land by itself"));
  std::string headline = "Merge failed";
  SECTION("timed out") { s.wait(6min); }
  SECTION("ended by a push") { s.push_to(pr, {{"late.txt", "late\n"}}); }
  SECTION("cancelled") {
    s.say(pr, who::author, "@mergebot cancel");
    headline = "Merge cancelled";
  }
  const auto page = browser.read_pull(pr);
  CHECK_THAT(page.substr(0, page.find("Timeline")),
             mentions(headline, "@mergebot merge") && !mentions("Nothing blocks it"));
}

TEST_CASE("A landed PR's page says how it landed, and a reverted one's that it was") {
  Scenario s;
  const int forced = s.approved_pull();
  s.run_ci(forced, {{"test", Outcome::failure}});
  s.say(forced, who::maintainer, "@mergebot merge -f \"main is broken\"");
  const int by_button = s.open_pull();
  s.repo.merge(by_button, who::reviewer);
  s.settle();
  Browser browser(s);
  CHECK_THAT(browser.read_pull(forced),
             mentions("Merged by force", "Skipped: pull / test", "Approved by bob") && !mentions("New failures"));
  CHECK_THAT(browser.read_pull(by_button), mentions("Merged without the bot") && !mentions("its stack"));
  CHECK_THAT(browser.read(widgets_page("/insights")), mentions("Merges 2", "Forced 1"));
  CHECK_THAT(browser.read(widgets_page("/audit?bypasses=1&actor=%40carol")),
             mentions("Force merged Bypass") && !mentions("Command #"));

  s.say(forced, who::maintainer, "@mergebot revert -m \"breaks it\" -c nosignal");
  CHECK_THAT(browser.read_pull(forced),
             mentions("Reverted", "breaks it", "approved again") && !mentions("Ready to merge"));
}

TEST_CASE("What a landing tolerated stays in its headline, whatever is learnt or forgotten later") {
  Scenario s({.settings = "merge: {method: push}\nci: {unstable: ['extra / shaky']}"});
  const int pr = s.green_pull();
  s.run_ci(pr, {{"shaky", Outcome::failure}}, "extra");
  s.say(pr, who::author, "@mergebot merge");
  s.set_settings("merge: {method: push}");
  Browser browser(s);
  const auto as_it_landed = [&] {
    CHECK_THAT(browser.read_pull(pr), mentions("with failures tolerated", "Tolerated: extra / shaky") &&
                                          !mentions("New failures") && !mentions("No check has reported"));
  };
  as_it_landed();
  s.clock.advance(std::chrono::days(40));
  s.settle();
  as_it_landed();
}

TEST_CASE("A PR that landed below another names that one") {
  Scenario s;
  const int lower = s.approved_pull({.branch = "lower"});
  s.run_ci(lower, {{"test", Outcome::failure}});
  const int upper = s.green_pull({.base = "lower"});
  s.say(upper, who::maintainer, "@mergebot merge -f \"main is broken\"");
  Browser browser(s);
  CHECK_THAT(browser.read_pull(lower),
             mentions("Merged by force", "Skipped 1", "in a stack with #2") && !mentions("Not part of the verdict"));
  CHECK_THAT(browser.read_pull(upper), !mentions("in a stack with"));
  CHECK_THAT(browser.read(widgets_page("/insights")), mentions("Merges 2", "Forced 2"));
}

TEST_CASE("The overview says that merges are frozen, and until when") {
  Scenario s;
  s.waiting_pull();
  const int outage = s.repo.open_issue(who::maintainer, "CI is down", "MERGE BLOCKING");
  s.repo.add_label(outage, "ci: sev", who::maintainer);
  s.settle();
  Browser browser(s);
  CHECK_THAT(browser.read(widgets_page()), mentions("frozen until #2 is closed"));
  s.repo.close(outage, who::maintainer);
  s.settle();
  CHECK_THAT(browser.read(widgets_page()), !mentions("frozen"));
  s.set_settings("merge: {freezes: [{from: '2020-01-01 00:00', to: '2099-01-01 08:00'}]}");
  CHECK_THAT(browser.read("/"), mentions("Merges into main are frozen until Thu 2099-01-01 08:00"));
}

TEST_CASE("Trunk is not green without results, and its culprit's page gives the revert") {
  Scenario s;
  const int good = s.merged_pull();
  Browser browser(s);
  CHECK_THAT(browser.read(widgets_page("/trunk")), mentions("No results yet", "Not set up") && !mentions("Green"));
  s.run_ci(s.repo.tip("main"));
  const int bad = s.merged_pull();
  s.run_ci(s.repo.tip("main"), {{"test", Outcome::failure, "FAILED tests/a.py::test_sum - AssertionError"}});
  s.wait(10s);

  const auto* revert = R"(@mergebot revert -m "Breaks pull / test" -c nosignal)";
  CHECK_THAT(browser.read_pull(bad), mentions("trunk is red since", revert));
  CHECK_THAT(browser.read(widgets_page("/trunk")), mentions(revert));
  CHECK_THAT(browser.read_pull(good), !mentions("trunk is red"));
}

TEST_CASE("The queue's page shows what is tested with what, and who left and why") {
  Scenario s({.settings = "merge: {method: push}\nqueue: {enabled: true, checks: [pull]}"});
  const int pr = s.green_pull({.title = "Doomed"});
  s.repo.commit("main", {{"later.txt", "later\n"}});
  s.say(pr, who::maintainer, "@mergebot merge -p high");
  const auto run = s.run_ci(newest_candidate(s), {{"together", Outcome::pending}});
  Browser browser(s);
  CHECK_THAT(browser.read(widgets_page("/queue")),
             mentions("Queue for main", "#1 Doomed", "High priority", "A #1", "Running"));
  CHECK_THAT(browser.read_pull(pr),
             mentions("being tested on top of main", "High priority", "Checks of its candidate", "pull / together") &&
                 !mentions("pull / test"));

  const Sha tested = newest_candidate(s);
  const auto on_main = s.run_ci(s.repo.tip("main"), {{"together", Outcome::pending}});
  s.repo.report_job(run, {"together", Outcome::failure, "FAILED tests/a.py::test_sum - AssertionError"});
  s.wait(10s);
  CHECK_THAT(browser.read_pull(pr), mentions("has failed on top of main", "what is to blame") &&
                                        !mentions("will land") && !mentions("New failures"));
  s.finish_ci(on_main);
  s.wait(2min);
  CHECK_THAT(browser.read(widgets_page("/queue")),
             mentions("The queue is empty", "Left without landing", "#1 Doomed", "together"));
  CHECK_THAT(browser.read_pull(pr),
             mentions("Taken out of the queue", short_sha(tested)) && !mentions(tested) && !mentions("Ready to merge"));
}

TEST_CASE("The welcome page finds the repositories and their open PRs, and names the bot") {
  Scenario s;
  s.repo.open_pull({.title = "Older than the bot"});
  s.github.webhooks().drop();
  s.wait(5s);
  Browser admin(s);
  CHECK(admin.get("/welcome").status == 303);
  admin.sign_in_with_token();
  CHECK_THAT(admin.read("/welcome"), mentions("mergebot doctor", "installation", "acme/widgets", "@mergebot status"));
  s.settle();
  CHECK_THAT(admin.read(widgets_page()), mentions("Older than the bot"));
}

TEST_CASE("One anonymous visitor cannot spend everybody's fresh verdicts, and a stale one is not shown") {
  Scenario s;
  const int pr = s.open_pull();
  Browser visitor(s);
  CHECK_THAT(visitor.read_pull(pr), mentions("Blocked"));
  for (int i = 0; i < 10; ++i) static_cast<void>(visitor.read_pull(s.open_pull()));
  s.approve(pr);
  CHECK_THAT(visitor.read_pull(pr), mentions("No verdict just now") && !mentions("approval"));
}

}  // namespace
}  // namespace mergebot::scenario
