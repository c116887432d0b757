#include "server/web/diff.hpp"
#include "server/web/render.hpp"
#include "web/browser.hpp"

namespace mergebot::scenario {
namespace {

std::string failing_test(const std::string& name) {
  return "FAILED tests/test_gears.py::" + name + " - assert 3 == 4\n";
}

std::string rules_for(const std::string& approver) {
  return "- name: Core\n  patterns: ['*']\n  approved_by: [" + approver + "]\n  mandatory_checks_name: [pull]\n";
}

/// Signed in with the token, on the rules' page.
struct RulesEditor : Browser {
  explicit RulesEditor(Scenario& scenario) : Browser(scenario) {
    sign_in_with_token();
    get(widgets_page("/rules"));
  }
  http::Response review(const std::string& text) { return submit(text, ""); }
  http::Response save(const std::string& text) { return submit(text, field("save")); }
  http::Response submit(const std::string& text, const std::string& mark) {
    return post(widgets_page("/rules"),
                {{"version", field("version")}, {"restore", field("restore")}, {"text", text}, {"save", mark}});
  }
};

TEST_CASE("Markdown in a page runs nothing and loads nothing") {
  const auto [markdown, html] = GENERATE(table<std::string, std::string>(
      {{"a `<b>` *c*", "<p>a <code>&lt;b&gt;</code> <em>c</em></p>\n"},
       {"onto <branch>", "<p>onto &lt;branch&gt;</p>\n"},
       {"<script>x</script>", "<pre><code>&lt;script&gt;x&lt;/script&gt;\n</code></pre>\n"},
       {"[a](javascript:x) [b](/logout) [c](https://ci.invalid/)",
        "<p>a b <a href=\"https://ci.invalid/\">c</a></p>\n"},
       {"![a <i>](https://ci.invalid/x.png)", "<p>a &lt;i&gt;</p>\n"}}));
  CHECK(server::web::from_markdown(markdown).markup == html);
}

TEST_CASE("Only web addresses become links") {
  CHECK(server::web::safe_url("HTTPS://ci.invalid/1") == "HTTPS://ci.invalid/1");
  for (const char* url : {"javascript:x//https://", " https://ci.invalid", "data:text/html,x", "//ci.invalid", ""}) {
    CHECK(server::web::safe_url(url).empty());
  }
}

TEST_CASE("A diff shows changed lines among their neighbours") {
  const auto [before, after, shown] = GENERATE(
      table<std::string, std::string, std::string>({{"a\n", "a\n", " No line differs. "},
                                                    {"", "a\n", " 1 + a "},
                                                    {"a\na\n", "a\n", " 1 a - a "},
                                                    {"a\nb\nc\nd\ne\nf\ng\nh\ni\nj\n", "A\nb\nc\nd\ne\nf\ng\nh\ni\n",
                                                     " - a 1 + A 2 b 3 c 4 d ⋯ 7 g 8 h 9 i - j "}}));
  const auto html =
      server::web::render_template("partials/diff", {{"diff", server::web::describe_diff(before, after)}});
  CHECK(visible_text(html.markup) == shown);
}

TEST_CASE("HTML in what people and CI write shows as text") {
  const std::string markup = "<img src=x onerror=\"alert(1)\">{{csrf}}";
  Scenario s;
  const Job job{"test " + markup, Outcome::failure, failing_test("test_a" + markup)};
  s.run_ci(s.repo.commit("main", {{"a.txt", "a\n"}}, "Break " + markup), {job});
  const int pull = s.approved_pull({.title = "Title " + markup});
  s.run_ci(pull, {job});
  s.set_rules("# </textarea>" + markup + "\n" + rules_for("bob"));
  Browser browser(s);
  CHECK_THAT(browser.read_pull(pull), mentions("Title " + markup, "test " + markup, "test_a" + markup));
  s.say(pull, who::maintainer, "@mergebot merge -f 'because " + markup + "'");
  REQUIRE(s.landed(pull));

  const std::string encoded = http::percent_encode(markup);
  for (const std::string& path : {std::string("/"), page_of_pull(pull), widgets_page("/trunk?job=" + encoded),
                                  widgets_page("/audit?words=" + encoded), widgets_page("/rules?paths=" + encoded),
                                  widgets_page("/rules/versions/2")}) {
    CAPTURE(path);
    const std::string body = browser.get(path).body;
    CHECK_THAT(body, !mentions("<img src=x") && !mentions("onerror=\""));
    CHECK_THAT(visible_text(body), mentions(markup));
  }
}

TEST_CASE("The overview and the PR's page follow a merge to its revert") {
  Scenario s;
  Browser browser(s);
  const int pull = s.open_pull({.title = "Add a gear"});
  CHECK_THAT(browser.read_pull(pull), mentions("Add a gear #1", "Blocked", "approval", "No check has reported"));
  s.approve(pull);
  const auto run = s.run_ci(pull, {{"build"}, {"test", Outcome::pending}});
  s.say(pull, who::author, "@mergebot merge");
  CHECK_THAT(browser.read_pull(pull), mentions("Waiting", "land by itself", "Pending 1 pull / test",
                                               "Passed 1 pull / build", "approved by bob", "Merge started alice"));
  CHECK_THAT(browser.read("/"), mentions("Active merges #1 Add a gear", "1 of 2 checks done", "Nothing has landed"));

  s.finish_ci(run);
  CHECK_THAT(browser.read(page_of_pull(pull)),
             mentions("Merged Approved by bob . It landed on main as " + short_sha(s.repo.tip("main"))));
  CHECK_THAT(browser.read(widgets_page()),
             mentions("Recent landings #1 Add a gear", "1 landed in 7 days", "No merge is waiting"));

  s.say(pull, who::reviewer, "@mergebot revert -m 'it grinds the others' -c landrace");
  s.say(s.approved_pull({.title = "Oil it"}), who::maintainer, "@mergebot merge -f 'the runners are down'");
  CHECK_THAT(browser.read("/"), mentions("Reverts #1 Add a gear it grinds the others landrace bob",
                                         "Forced merges #2 Oil it the runners are down"));
}

TEST_CASE("The queue shows its order") {
  Scenario s({.settings = "{merge: {method: push}, queue: {enabled: true, checks: [pull]}}"});
  const int first = s.green_pull({.title = "First"});
  const int second = s.green_pull({.title = "Second"});
  s.repo.commit("main", {{"moved.txt", "on\n"}});
  s.say(second, who::author, "@mergebot merge");
  s.say(first, who::author, "@mergebot merge");
  Browser browser(s);
  CHECK_THAT(browser.read("/"), mentions("Queue for main 2 PRs 1 #2 Second", "2 #1 First", "No merge is waiting"));
  CHECK_THAT(browser.read(page_of_pull(first)), mentions("Number 2 in the queue"));
}

TEST_CASE("A PR's failures are listed by class, and the trunk's page says who broke what") {
  Scenario s({.settings = "{merge: {method: push}, trunk: {stable_branch: stable, required: [pull]}}"});
  const Job old_failure{"old", Outcome::failure, failing_test("test_old")};
  const Sha good = s.repo.commit("main", {{"a.txt", "a\n"}}, "Start well");
  s.run_ci(good, {{"old"}, {"calm"}});
  const Sha bad = s.repo.commit("main", {{"b.txt", "b\n"}}, "Round down");
  s.run_ci(bad, {old_failure, {"calm"}});
  const int pull = s.approved_pull();
  s.run_ci(pull, {old_failure, {"fresh", Outcome::failure, failing_test("test_fresh")}});
  s.wait(2min);
  Browser browser(s);
  const std::string text = browser.read_pull(pull);
  const auto broken_trunk = text.find("Broken trunk 1");
  REQUIRE(broken_trunk != std::string::npos);
  CHECK_THAT(text.substr(0, broken_trunk), mentions("Blocked", "New failures 1", "test_fresh"));
  CHECK_THAT(text.substr(broken_trunk), mentions("pull / old", "test_old") && !mentions("test_fresh"));

  CHECK_THAT(browser.read(widgets_page("/trunk")),
             mentions("main Red", "stable is at " + short_sha(good), "1 commit behind", "pull / old × pull / calm",
                      "Broken by " + short_sha(bad) + " Round down", "test_old"));
  CHECK_THAT(browser.read(widgets_page("/trunk?job=CALM")), mentions("1 job on") && !mentions("pull / old ×"));

  const Sha fix = s.repo.commit("main", {{"c.txt", "c\n"}}, "Round up");
  const auto run = s.run_ci(fix, {{"old"}, {"calm", Outcome::failure, failing_test("test_nerves")}});
  s.repo.rerun_failed_jobs(run);
  s.finish_ci(run);
  s.wait(2min);
  CHECK_THAT(browser.read(widgets_page("/trunk")), mentions("main Green", "Fixed by " + short_sha(fix), "pull / calm ↻",
                                                            "Flaky tests 1 test", "test_nerves"));
}

TEST_CASE("Insights count the chosen time alone") {
  Scenario s;
  const int old = s.merged_pull();
  s.say(old, who::reviewer, "@mergebot revert -m 'it broke the build' -c nosignal");
  s.clock.advance(10 * 24h);
  for (const auto wait : {10min, 20min, 50min}) {
    const auto waiting = s.waiting_pull();
    s.clock.advance(wait);
    s.finish_ci(waiting.run);
  }
  s.say(s.approved_pull(), who::maintainer, "@mergebot merge -f 'the runners are down'");
  Browser browser(s);
  CHECK_THAT(browser.read(widgets_page("/insights?days=7")),
             mentions("Merges 4", "Median time to merge 20 min", "within 50 min", "Forced 1 25%",
                      "1 of 4 merges forced", "Reverts 0"));
  CHECK_THAT(browser.read(widgets_page("/insights?days=364")),
             mentions("Merges 5", "Reverts 1", "nosignal (1)", "by week"));
}

TEST_CASE("The audit log is filtered and paged") {
  Scenario s;
  s.merged_pull();
  s.say(s.open_pull(), who::reviewer, "@mergebot status");
  Browser browser(s);
  const auto entries = [&](const std::string& query) {
    const std::string text = browser.read(widgets_page("/audit?" + query));
    return text.substr(text.find("Clear"));
  };
  CHECK_THAT(entries("actor=BOB"), mentions("bob Command #2") && !mentions("alice"));
  CHECK_THAT(entries("action=merged"), mentions("Merged #1") && !mentions("Command"));
  CHECK_THAT(entries("pull=%232"), mentions("#2") && !mentions("#1"));
  CHECK_THAT(entries("words=STATUS"), mentions("#2") && !mentions("#1"));
  CHECK_THAT(entries("words=%25"), mentions("No entry matches"));
  CHECK(browser.get(widgets_page("/audit?pull=two")).status == 400);

  for (int edit = 0; edit < 50; ++edit) REQUIRE(s.api("PUT", "/rules", rules_for("bob")).status == 200);
  CHECK_THAT(entries("action=rules_edited"), mentions("version 51", "version 2 ", "Older") && !mentions("version 1 "));
  const std::string body = browser.get(widgets_page("/audit?action=rules_edited")).body;
  const auto start = body.find("href=\"?") + 7;
  CHECK_THAT(entries(visible_text(body.substr(start, body.find('"', start) - start))),
             mentions("version 1 ", "Newest") && !mentions("version 2") && !mentions("Older"));
}

TEST_CASE("Command help has each repository's own permissions") {
  Scenario s({.settings = "permissions: {revert: [acme/sheriffs]}"});
  Browser browser(s);
  CHECK_THAT(browser.read(widgets_page("/commands")), mentions("@mergebot revert -m", "acme/sheriffs"));
  CHECK_THAT(browser.read("/commands"), mentions("@mergebot merge") && !mentions("sheriffs"));
}

TEST_CASE("The editor shows errors at their lines, and keeps the text") {
  Scenario s;
  RulesEditor editor(s);
  const auto response = editor.review("- name: Core\r\n  paterns: ['*']\r\n  approved_by: [bob]\r\n");
  CHECK(response.status == 422);
  CHECK_THAT(visible_text(response.body),
             mentions("Line 2", "did you mean patterns", "- name: Core paterns: ['*'] approved_by"));
  CHECK(editor.field("save").empty());
  CHECK(editor.review("").status == 422);
  CHECK(editor.post(widgets_page("/settings"), {{"version", "1"}, {"text", "mode: sleepy"}}).status == 422);
  CHECK(s.read("/rules", "/version") == "1");
}

TEST_CASE("An edit is saved only as it was reviewed, with the verdicts that it changes") {
  Scenario s;
  s.github.set_team("acme/core", {who::maintainer});
  s.green_pull({.title = "Approved by bob"});
  const int other = s.open_pull({.title = "Approved by carol"});
  s.approve(other, who::maintainer);
  s.run_ci(other);
  RulesEditor editor(s);
  CHECK_THAT(visible_text(editor.review(rules_for("acme/core")).body),
             mentions("1 open PR would change verdict", "#1 Approved by bob", "Ready → Blocked", "Judged 2 open PRs",
                      "+ approved_by: [acme/core]", "- - {name: Everything") &&
                 !mentions("Approved by carol"));
  CHECK_THAT(editor.save(rules_for("dana")).body, mentions("Not saved yet", "2 open PRs would change"));
  CHECK(s.read("/rules", "/version") == "1");
  CHECK(editor.save(rules_for("dana")).status == 303);
  CHECK(s.read("/rules", "/text") == rules_for("dana"));
  CHECK(s.read("/rules", "/author") == "admin token");

  editor.get(widgets_page("/rules/versions/1"));
  CHECK_THAT(visible_text(editor.post(widgets_page("/rules"), {{"version", "2"}, {"restore", "1"}}).body),
             mentions("Roll back to version 1?", "Blocked → Ready"));
  CHECK(editor.save(Setup().rules).status == 303);
  CHECK(s.audit().at(0).detail == "version 3: version 1 again");

  editor.get(widgets_page("/settings"));
  CHECK_THAT(visible_text(editor.post(widgets_page("/settings"), {{"version", "1"}, {"text", "mode: paused"}}).body),
             mentions("2 open PRs would change", "Ready → Waiting"));
}

TEST_CASE("Two admins cannot overwrite each other") {
  Scenario s;
  RulesEditor quick(s);
  RulesEditor slow(s);
  quick.review(rules_for("carol"));
  slow.review(rules_for("dana"));
  REQUIRE(quick.save(rules_for("carol")).status == 303);
  const auto refused = slow.save(rules_for("dana"));
  CHECK(refused.status == 409);
  CHECK_THAT(visible_text(refused.body), mentions("saved version 2", "+ approved_by: [carol]", "approved_by: [dana]"));
  CHECK_THAT(visible_text(slow.save(rules_for("dana")).body),
             mentions("- approved_by: [carol]", "Save these changes?"));
  CHECK(s.read("/rules", "/text") == rules_for("carol"));
}

TEST_CASE("The rules' page says who can approve some paths") {
  Scenario s({.rules = "- {name: Docs, patterns: [docs], approved_by: [dana, acme/writers], min_approvals: 2}\n"
                       "- {name: Text, patterns: [docs, README.md], approved_by: ['role:write']}\n"});
  Browser browser(s);
  const auto answer = [&](const std::string& paths) {
    return browser.read(widgets_page("/rules?paths=" + http::percent_encode(paths)));
  };
  CHECK_THAT(answer("./docs/a.md"), mentions("Docs 2 approvals from: dana, the team acme/writers", "Text 1 approval"));
  CHECK_THAT(answer("docs/a.md\r\nREADME.md"),
             mentions("anybody with the role write or above") && !mentions("2 approvals"));
  CHECK_THAT(answer("src/a.c"), mentions("Nobody: no rule"));
  s.set_settings("merge: {coverage: per_path}");
  CHECK_THAT(answer("docs/a.md\nREADME.md"), mentions("acme/writers (only for docs/a.md)"));
}

}  // namespace
}  // namespace mergebot::scenario
