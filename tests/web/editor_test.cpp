#include "server/web/diff.hpp"
#include "web/browser.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* two_rules =
    "- name: Code\n  patterns: [src]\n  approved_by: [bob]\n- name: Docs\n  patterns: [docs]\n  approved_by: [dana]\n";

/// An admin with a page of the editor open.
class Admin : public Browser {
 public:
  Admin(Scenario& s, const std::string& kind) : Browser(s), path_(widgets_page("/" + kind)) {
    sign_in_with_token();
    get(path_);
  }

  http::Response submit(http::Query form) {
    form.emplace("version", field("version"));
    return post(path_, std::move(form));
  }
  std::string review(const std::string& text) { return visible_text(submit({{"text", text}}).body); }

 private:
  std::string path_;
};

TEST_CASE("A merge of two edits asks only where both changed the same lines") {
  const auto merged = [](const char* mine, const char* theirs) {
    const auto as_lines = [](const char* words) { return replace_all(words, " ", "\n") + "\n"; };
    const auto result = server::web::merge_texts(as_lines("a b c d"), as_lines(mine), as_lines(theirs));
    return result.conflicts > 0 ? "conflict" : std::string(trim(replace_all(result.text, "\n", " ")));
  };
  CHECK(merged("a b c d", "a B c d e") == "a B c d e");
  CHECK(merged("A b c d", "a B c d") == "A B c d");
  CHECK(merged("a B c d", "a B c D") == "a B c D");
  CHECK(merged("a b c d x", "a b c d y") == "a b c d y x");
  CHECK(merged("a b c d x", "a b c d x") == "a b c d x");
  CHECK(merged("a c d", "a b c D") == "a c D");
  CHECK(merged("a x b c d", "a B c d") == "a x B c d");
  CHECK(merged("a X c d", "a Y c d") == "conflict");
  CHECK(merged("a c d", "a Y c d") == "conflict");
  CHECK(merged("a d", "a b x c d") == "conflict");
}

TEST_CASE("A draft takes in what another admin has saved since it began") {
  Scenario s({.rules = two_rules});
  Admin admin(s, "rules");
  const auto mine = replace_all(two_rules, "bob", "carol");
  admin.review(mine);
  const std::string theirs = "- name: Tests\n  patterns: [tests]\n  approved_by: [alice]\n";
  s.set_rules(two_rules + theirs);

  CHECK_THAT(visible_text(admin.submit({{"text", mine}, {"save", admin.field("save")}}).body),
             mentions("Not saved yet", "version 2", "now in your draft", "name: Tests"));
  const http::Query form{
      {"text", mine + theirs}, {"save", admin.field("save")}, {"version", "2"}, {"csrf", admin.field("csrf")}};
  CHECK(admin.submit(form).status == 303);
  // A double click.
  CHECK(admin.submit(form).headers.at("Location").ends_with("?saved=3"));
  CHECK(s.read("/rules", "/text") == mine + theirs);
}

TEST_CASE("A draft comes back with every refusal of its form") {
  Scenario s;
  Admin admin(s, "rules");
  http::Query form{{"text", two_rules}, {"version", "1"}, {"csrf", admin.field("csrf")}};
  SECTION("the sign-in has expired") { s.clock.advance(std::chrono::days(8)); }
  SECTION("another tab has signed in") { admin.sign_in_with_token(); }
  SECTION("the role cannot be read") {
    admin.sign_in_as(who::maintainer);
    s.github.traffic().inject({.method = "GET", .path = "*/permission", .status = 403});
    admin.get("/login");
    form["csrf"] = admin.field("csrf");
  }
  const auto refused = admin.submit(form);
  CHECK(refused.status >= 400);
  CHECK_THAT(visible_text(refused.body), mentions("not lost", "name: Docs"));
  CHECK(admin.field("version") == "1");
}

TEST_CASE("The first save can be undone, and the history names what was done") {
  Scenario s({.rules = two_rules, .files = {{".github/merge_rules.yaml", Setup().rules + "\n"}}});
  s.open_pull();
  Admin admin(s, "rules");
  CHECK_THAT(visible_text(admin.submit({{"unset", "1"}}).body),
             mentions("Stop using the saved rules?", "+ - {name: Everything"));
  REQUIRE(admin.submit({{"unset", "1"}, {"text", Setup().rules + "\n"}, {"save", admin.field("save")}}).status == 303);
  CHECK(s.read("/rules", "/source") == "repository");
  REQUIRE(s.api("POST", "/rules/rollback", R"({"version": 1})").status == 200);
  CHECK_THAT(admin.read(widgets_page("/rules")),
             mentions("unset, following .github/merge_rules.yaml", "rollback to version 1"));
}

TEST_CASE("A review says what it could not judge, what would land at once, and what may be misspelt") {
  Scenario s({.settings = "queue: {enabled: true, checks: [pull]}"});
  const int pr = s.green_pull();
  Admin admin(s, "settings");
  SECTION("the forge is down") {
    s.restart_bot();
    s.settle();
    s.github.set_allowance(0);
    admin.get(widgets_page("/settings"));
    CHECK_THAT(admin.review("mode: paused"),
               mentions("No open PR could be judged") && !mentions("would change verdict"));
  }
  SECTION("the queue is switched off") {
    s.repo.commit("main", {{"later.txt", "later\n"}});
    s.say(pr, who::author, "@mergebot merge");
    CHECK_THAT(admin.review("mode: active"),
               mentions("1 PR would leave the queue", "land at once", "#1") && !mentions("No open PR would"));
  }
  SECTION("names are unknown") {
    s.repo.define_labels({"topic: docs"});
    CHECK_THAT(admin.review("queue: {enabled: true, checks: [pull, pul1]}\nlabels: {required: [['topic:*', tpoic]]}"),
               mentions("would wait for it: pul1", "no such label: tpoic"));
  }
}

TEST_CASE("Looking up paths keeps the draft, answers for it, and knows a folder") {
  Scenario s;
  Admin admin(s, "rules");
  const auto page =
      admin.submit({{"text", replace_all(two_rules, "[docs]", "[docs/**]")}, {"paths", "docs"}, {"look_up", "1"}});
  CHECK_THAT(visible_text(page.body), mentions("patterns: [docs/**]", "Docs 1 approval from: dana"));
}

TEST_CASE("Looking up paths names their code owners, and the paths that no rule covers") {
  Scenario s({.settings = "merge: {coverage: per_path, code_owners: true}",
              .rules = two_rules,
              .files = {{"CODEOWNERS", "*.cpp @bob\n/docs/ @dana @acme/writers\n"}}});
  s.open_pull();
  Admin admin(s, "rules");
  const http::Query form{{"text", two_rules}, {"paths", "src/a.cpp\ndocs\nLICENSE"}, {"look_up", "1"}};
  CHECK_THAT(visible_text(admin.submit(form).body),
             mentions("src/a.cpp Also 1 approval from: bob", "docs/… Also 1 approval from: ", "acme/writers",
                      "By CODEOWNERS", "Nobody for LICENSE"));

  const auto asked = s.github.traffic().exchanges().size();
  CHECK_THAT(Browser(s).read(widgets_page("/rules?paths=docs")), mentions("CODEOWNERS. Sign in"));
  CHECK(s.github.traffic().exchanges().size() == asked);

  s.github.set_allowance(0);
  CHECK_THAT(visible_text(admin.submit(form).body), mentions("cannot be read just now", "1 approval from: dana"));
}

TEST_CASE("The editors say what comes from the owner, and what it has locked") {
  Scenario s;
  s.open_pull();
  REQUIRE(s.api("PUT", "/owners/acme/rules", two_rules).status == 200);
  REQUIRE(s.api("PUT", "/owners/acme/settings", "merge: {timeout: 30m}\nlocked: [merge.timeout, rules]").status == 200);
  Admin admin(s, "settings");
  CHECK_THAT(admin.read(widgets_page("/settings")),
             mentions("merge.timeout:", "stored version 1 of acme Locked", "stored version 1 of acme/widgets"));
  CHECK_THAT(admin.review("merge: {timeout: 90m}"), mentions("cannot be used", "locked"));
  CHECK_THAT(admin.read(widgets_page("/rules")),
             mentions("In force: stored version 1 of acme.", "has locked the rules", "name: Docs"));
}

}  // namespace
}  // namespace mergebot::scenario
