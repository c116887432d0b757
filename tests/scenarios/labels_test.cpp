#include <algorithm>
#include <map>

#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

using TagsOnGitHub = std::map<std::string, Sha>;

constexpr const char* automatic_label_settings = R"(
labels:
  auto:
    - {label: gpu, has_label: [rocm]}
    - {label: rocm, title: "(?i)rocm"}
    - {label: docs, paths: [docs]}
    - {label: outside, outside_author: true}
  cc: {rocm: [bob], docs: [acme/writers]}
)";

constexpr const char* ci_tag_settings = R"(
merge: {method: push, start_ci: {ci/trunk: trunk}}
labels: {ci_tags: ["ci/*"], auto: [{label: ci/trunk, title: risky}]}
)";

constexpr const char* reminder_settings = "merge: {method: squash}\nlabels: {expected: [['topic:*']]}";

Strings labels_in_order(const Scenario& s, int number) {
  auto labels = s.labels(number);
  std::ranges::sort(labels);
  return labels;
}

TagsOnGitHub trunk_tag_at_head(const Scenario& s) { return {{"ci/trunk/1", s.repo.pull(1).head}}; }

}  // namespace

TEST_CASE("automatic labels and the cc line follow a PR") {
  Scenario s({.settings = automatic_label_settings});
  const int pr = s.open_pull({.author = who::outsider, .title = "ROCm: fix", .body = "Why.\n\ncc @sam"});
  CHECK(labels_in_order(s, pr) == Strings{"gpu", "outside", "rocm"});

  s.push_to(pr, {{"docs/a.md", "x\n"}});
  CHECK(s.repo.pull(pr).body == "Why.\n\ncc @sam @bob @acme/writers");

  s.repo.remove_label(pr, "rocm");
  s.push_to(pr, {{"more.txt", "x\n"}});
  CHECK(labels_in_order(s, pr) == Strings{"docs", "gpu", "outside"});
  CHECK(s.repo.pull(pr).body == "Why.\n\ncc @sam @acme/writers");
}

TEST_CASE("an issue gets labels by its title and its labels, and a cc line") {
  Scenario s({.settings = automatic_label_settings});
  const int issue = s.repo.open_issue(who::outsider, "rocm is slow", "Very.");
  s.settle();

  CHECK(labels_in_order(s, issue) == Strings{"gpu", "rocm"});
  CHECK(s.repo.issue(issue).body == "Very.\n\ncc @bob");
}

TEST_CASE("labels follow changes whose webhooks were lost, and a removal holds") {
  Scenario s({.settings = automatic_label_settings});
  const int pr = s.open_pull({.title = "rocm"});
  s.stop_bot();
  s.repo.remove_label(pr, "gpu");
  s.push_to(pr, {{"docs/a.md", "x\n"}});
  s.restart_bot();
  s.wait(2min);

  CHECK(labels_in_order(s, pr) == Strings{"docs", "rocm"});
}

TEST_CASE("the cc line does not undo an edit that the author has just made") {
  Scenario s({.settings = automatic_label_settings});
  s.github.traffic().before("POST", "*/issues/1/labels", [&] { s.repo.edit(1, who::author, {.body = "Better."}); });

  const int pr = s.open_pull({.title = "rocm", .body = "Draft."});

  CHECK(s.repo.pull(pr).body == "Better.\n\ncc @bob");
}

TEST_CASE("label upkeep survives a failed or unanswered write") {
  const auto [method, path] = GENERATE(
      table<std::string, std::string>({{"POST", "*/issues/1/labels"}, {"PATCH", "*/pulls/1"}, {"POST", git_push}}));
  Scenario s({.settings = "labels: {auto: [{label: ci/trunk, title: x}], cc: {ci/trunk: [bob]}, ci_tags: [ci/*]}"});
  s.github.traffic().inject({.method = method, .path = path, .after_effect = GENERATE(false, true), .times = 100});
  const int pr = s.repo.open_pull({.title = "x", .body = "Why."});
  while (s.step()) {
  }
  s.github.traffic().heal();
  s.restart_bot();
  s.wait(5s);
  CHECK(s.repo.pull(pr).body == "Why.\n\ncc @bob");
  CHECK(s.repo.tags() == trunk_tag_at_head(s));

  s.repo.remove_label(pr, "ci/trunk");
  s.settle();
  CHECK(s.repo.pull(pr).body == "Why.");
  CHECK(s.repo.tags().empty());
}

TEST_CASE("without settings for them, or while observing, labels cost no request") {
  const bool observing = GENERATE(false, true);
  Scenario s({.settings = observing ? std::string("mode: observe") + automatic_label_settings : "{}"});
  const int pr = s.open_pull({.title = "rocm"});
  const auto before = s.github.traffic().exchanges().size();

  s.repo.add_label(pr, "ci/trunk");
  s.repo.edit(pr, who::author, {.title = "Other"});
  s.repo.open_issue(who::author, "rocm");
  s.repo.close(pr, who::author);
  s.settle();

  CHECK(s.github.traffic().exchanges().size() == before);
}

TEST_CASE("a CI tag follows a writer's head until the label, the PR or the setting goes") {
  Scenario s({.settings = ci_tag_settings});
  const int pr = s.open_pull({.labels = {"ci/trunk"}});
  CHECK(s.repo.tags() == trunk_tag_at_head(s));
  s.push_to(pr, {{"more.txt", "x\n"}});
  CHECK(s.repo.tags() == trunk_tag_at_head(s));

  SECTION("the label") { s.repo.remove_label(pr, "ci/trunk"); }
  SECTION("the setting") { s.set_settings("{}"); }
  SECTION("the PR, unheard") {
    s.repo.close(pr, who::author);
    s.github.webhooks().drop();
  }
  s.wait(2min);
  CHECK(s.repo.tags().empty());
}

TEST_CASE("an outsider's commit is tagged once a writer has vetted that very commit") {
  Scenario s({.settings = ci_tag_settings});
  s.repo.define_labels({"ci/trunk"});
  const int pr = s.approved_pull({.author = who::outsider});
  // The approval then still counts for a merge, but is not of the head.
  s.repo.commit("main", {{"elsewhere.txt", "x\n"}});
  s.repo.rebase(pr);
  s.settle();

  SECTION("by an approval, of which no webhook tells") {
    s.repo.add_label(pr, "ci/trunk", who::triager);
    s.settle();
    s.repo.review(pr, who::maintainer, ReviewState::approved);
    s.github.webhooks().drop();
    s.wait(2min);
  }
  SECTION("by the label") { s.repo.add_label(pr, "ci/trunk", who::reviewer); }
  SECTION("by `label`") { s.say(pr, who::reviewer, "@mergebot label ci/trunk"); }
  SECTION("by `merge`") { s.say(pr, who::reviewer, "@mergebot merge"); }
  SECTION("by `merge -r`") {
    s.repo.commit("main", {{"later.txt", "x\n"}});
    s.say(pr, who::reviewer, "@mergebot merge -r");
  }
  s.settle();
  CHECK(s.repo.tags() == trunk_tag_at_head(s));

  s.push_to(pr, {{"unvetted.txt", "x\n"}});
  CHECK(s.repo.tags().empty());
}

TEST_CASE("nothing else gets an outsider's commit a tag") {
  // An account has write access, so its own labels could pass for a writer's.
  Scenario s({.settings = ci_tag_settings, .github = {.bot_is_app = false}});
  s.repo.set_role(s.github.bot_login(), Role::write);
  s.repo.define_labels({"ci/trunk"});
  const int pr = s.approved_pull({.author = who::outsider});
  s.repo.commit("main", {{"elsewhere.txt", "x\n"}});
  s.repo.rebase(pr);
  s.repo.add_label(pr, "triaged", who::reviewer);
  s.approve(pr, who::stranger);

  SECTION("an automatic label") { s.repo.edit(pr, who::outsider, {.title = "risky"}); }
  SECTION("a triager's label") { s.repo.add_label(pr, "ci/trunk", who::triager); }
  SECTION("a triager's `label`") { s.say(pr, who::triager, "@mergebot label ci/trunk"); }
  SECTION("the author's `merge`") { s.say(pr, who::outsider, "@mergebot merge"); }
  SECTION("a writer's label on the commit before") {
    s.repo.add_label(pr, "ci/trunk", who::reviewer);
    s.repo.push_to(pr, {{"unvetted.txt", "x\n"}});
  }
  SECTION("a writer's `label` on the commit before") {
    s.repo.comment(pr, who::reviewer, "@mergebot label ci/trunk");
    s.clock.advance(2s);
    s.repo.push_to(pr, {{"unvetted.txt", "x\n"}});
  }
  s.wait(2min);

  CHECK(includes(s.labels(pr), "ci/trunk"));
  CHECK(s.github.traffic().count("POST", git_push) == 0);
}

TEST_CASE("a tag that cannot be made is reported once, and holds up no other") {
  Scenario s({.settings = ci_tag_settings});
  const int pr = s.open_pull({.labels = {"ci/a b", "ci/trunk"}});
  s.approve(pr);

  CHECK(s.replies(pr, "`ci/a b/1` was not set").size() == 1);
  CHECK(s.repo.tags() == trunk_tag_at_head(s));
}

TEST_CASE("a PR that lands without an expected label gets one reminder") {
  Scenario s({.settings = reminder_settings});
  const int pr = s.green_pull();
  SECTION("through the bot") { s.say(pr, who::author, "@mergebot merge"); }
  SECTION("with the button") { s.repo.merge(pr, who::reviewer); }
  SECTION("with the button, unheard") {
    s.repo.merge(pr, who::reviewer);
    s.github.webhooks().drop();
  }
  SECTION("with the button, heard of only through a later change") {
    s.repo.merge(pr, who::reviewer);
    s.github.webhooks().drop();
    s.repo.add_label(pr, "bug");
  }
  s.wait(2min);
  s.say(pr, who::reviewer, "Thanks.");
  s.wait(2min);

  REQUIRE(s.replies(pr, "`topic:*`").size() == 1);
  CHECK_THAT(s.replies(pr, "`topic:*`").front(), mentions("@alice"));
}

TEST_CASE("no reminder goes to a PR that has its labels, or has not landed") {
  Scenario s({.settings = reminder_settings});
  s.repo.commit("side", {{"side.txt", "x\n"}});
  const int labelled = s.open_pull({.labels = {"topic: docs"}});
  const int aside = s.open_pull({.base = "side"});
  const int abandoned = s.open_pull();
  s.repo.merge(labelled, who::reviewer);
  s.repo.merge(aside, who::reviewer);
  s.repo.close(abandoned, who::author);
  s.wait(2min);

  for (const int pr : {labelled, aside, abandoned}) CHECK(s.replies(pr).empty());
}

}  // namespace mergebot::scenario
