#include "scenarios/landing_ways.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* by_label = "merge: {method: push, auto: [{label: automerge}]}";
constexpr const char* with_backports = "merge: {method: push}\nlabels: {backport: {'backport/*': 'release/*'}}";

void put_label(Scenario& s, int pull, const std::string& label, const std::string& by) {
  s.repo.add_label(pull, label, by);
  s.settle();
}

Strings bases_of_open_pulls(const Scenario& s) {
  Strings bases;
  for (const auto& pull : s.repo.pulls()) {
    if (pull.open) bases.push_back(pull.base);
  }
  return bases;
}

}  // namespace

TEST_CASE("merge -w outlasts a draft, a missing approval and a failure, and a refusal suggests it") {
  Scenario s;
  const int pr = s.open_pull({.draft = true});
  const auto run = s.run_ci(pr, {{"test", Outcome::failure}});
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge"), mentions("Merge failed", "@mergebot merge -w"));
  CHECK_THAT(s.ask(pr, who::author, "@mergebot merge -w"), mentions("Merge started", "draft", "approv"));

  s.repo.set_draft(pr, false);
  s.approve(pr);
  s.restart_bot();
  s.wait(8h);
  CHECK(s.state(pr) == "waiting");
  s.repo.rerun_failed_jobs(run);
  s.finish_ci(run);
  CHECK(s.landed(pr));
}

TEST_CASE("merge -w ends with a new head, or at its own time limit") {
  Scenario s({.settings = "merge: {method: push, ready_timeout: 10m}"});
  const int pr = s.open_pull();
  s.run_ci(pr);
  s.say(pr, who::author, "@mergebot merge -w");
  const bool pushes = GENERATE(true, false);
  if (pushes) s.push_to(pr, {{"late.txt", "late\n"}});
  s.wait(11min);
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", pushes ? "New commits" : "merge.ready_timeout"));
}

TEST_CASE("merge -w starts no CI before the review") {
  Scenario s({.settings = "merge: {method: push, start_ci: {ciflow/trunk: trunk}}"});
  const int pr = s.open_pull({.author = who::outsider});
  s.say(pr, who::outsider, "@mergebot merge -w");
  CHECK(s.labels(pr) == Strings{"merging"});
  s.approve(pr);
  CHECK(includes(s.labels(pr), "ciflow/trunk"));
}

TEST_CASE("a freeze that begins meanwhile holds a merge past its time limit") {
  Scenario s({.settings = "merge: {method: push, timeout: 5m}"});
  const auto [pr, run] = s.waiting_pull();
  const int outage = s.repo.open_issue(who::maintainer, "Outage", "MERGE BLOCKING");
  s.repo.add_label(outage, "ci: sev", who::maintainer);
  s.finish_ci(run);
  s.wait(10min);
  CHECK(s.state(pr) == "waiting");
  s.repo.close(outage, who::maintainer);
  s.settle();
  CHECK(s.landed(pr));
}

TEST_CASE("a label merges each head without a word until it lands") {
  Scenario s({.settings = by_label});
  const int pr = s.open_pull();
  put_label(s, pr, "automerge", who::reviewer);
  s.push_to(pr, {{"more.txt", "more\n"}});
  s.run_ci(pr);
  CHECK(s.state(pr) == "waiting");
  CHECK(s.replies(pr).empty());
  s.approve(pr);
  CHECK(s.landed(pr));
  CHECK(s.replies(pr).size() == 1);
}

TEST_CASE("a label merges only if whoever added it may, also through the bot") {
  Scenario s({.settings = by_label});
  s.repo.define_labels({"automerge"});
  const int pr = s.green_pull();
  const std::string giver = GENERATE(who::triager, who::reviewer);
  if (GENERATE(true, false)) {
    put_label(s, pr, "automerge", giver);
  } else {
    s.say(pr, giver, "@mergebot label automerge");
  }
  CHECK(s.landed(pr) == (giver == who::reviewer));
}

TEST_CASE("taking the label off cancels, even if the bot does not hear of it") {
  Scenario s({.settings = by_label});
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  put_label(s, pr, "automerge", who::reviewer);
  s.repo.remove_label(pr, "automerge");
  if (GENERATE(true, false)) s.repo.add_label(pr, "automerge", who::triager);
  s.github.webhooks().drop();
  s.finish_ci(run);
  CHECK_FALSE(s.landed(pr));
  CHECK(s.state(pr) == "cancelled");
}

TEST_CASE("after a cancel or a revert, only a new label merges again") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: all, auto: [{label: automerge}]}"});
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  put_label(s, pr, "automerge", who::reviewer);
  s.say(pr, who::author, "@mergebot cancel");
  s.finish_ci(run);
  s.wait(2min);
  CHECK_FALSE(s.landed(pr));

  s.repo.remove_label(pr, "automerge");
  put_label(s, pr, "automerge", who::reviewer);
  REQUIRE(s.landed(pr));
  s.say(pr, who::maintainer, revert_it);
  s.wait(2min);
  CHECK(s.state(pr) == "reverted");
}

TEST_CASE("a writer's label does not land what an outsider pushes afterwards under a rule without approvers") {
  Scenario s({.settings = by_label,
              .rules = "- {name: Free, patterns: ['*'], approved_by: [], mandatory_checks_name: [pull]}"});
  const int pr = s.open_pull({.author = who::outsider});
  put_label(s, pr, "automerge", who::reviewer);
  const bool pushes = GENERATE(true, false);
  if (pushes) s.push_to(pr, {{"unseen.txt", "unseen\n"}});
  s.run_ci(pr);
  CHECK(s.landed(pr) == !pushes);
}

TEST_CASE("an entry of merge.auto needs all its conditions, and applies to PRs that were open already") {
  Scenario s;
  const int fitting = s.green_pull({.title = "docs: a", .files = {{"docs/a.md", "a\n"}}});
  const int other_title = s.green_pull({.title = "b", .files = {{"docs/b.md", "b\n"}}});
  const int other_file = s.green_pull({.title = "docs: c", .files = {{"docs/c.md", "c\n"}, {"c.cpp", "c\n"}}});
  const int other_author =
      s.green_pull({.author = who::maintainer, .title = "docs: d", .files = {{"docs/d.md", "d\n"}}});
  s.set_settings("merge: {method: push, auto: [{author: alice, title: '^docs:', paths: [docs]}]}");
  CHECK(s.landed(fitting));
  for (const int pr : {other_title, other_file, other_author}) CHECK(s.state(pr) == "idle");
}

TEST_CASE("a label opens one backport, before or after the landing") {
  Scenario s({.settings = with_backports});
  for (const auto* branch : {"release/1", "release/2"}) s.repo.set_branch(branch, s.repo.tip("main"));
  const int pr = s.green_pull();
  put_label(s, pr, "backport/1", who::reviewer);
  CHECK(bases_of_open_pulls(s) == Strings{"main"});
  s.say(pr, who::author, "@mergebot merge");
  put_label(s, pr, "backport/2", who::reviewer);
  s.wait(2min);
  CHECK(bases_of_open_pulls(s) == Strings{"release/1", "release/2"});
  CHECK(s.replies(pr, "open already").empty());
}

TEST_CASE("a backport label from somebody who may not cherry-pick is refused once") {
  Scenario s({.settings = with_backports});
  s.repo.set_branch("release/1", s.repo.tip("main"));
  const int pr = s.merged_pull();
  put_label(s, pr, "backport/1", who::triager);
  put_label(s, pr, "other", who::reviewer);
  CHECK(bases_of_open_pulls(s).empty());
  CHECK(s.replies(pr, "has opened no backport").size() == 1);
}

TEST_CASE("a refused -f does not call a merge failed that goes on, and a merge by hand is not called a closing") {
  Scenario s;
  const auto [pr, run] = s.waiting_pull();
  const auto reply = s.ask(pr, who::author, "@mergebot merge -f \"in a hurry\"");
  CHECK_THAT(reply, mentions("Command refused") && !mentions("Merge failed"));
  s.repo.merge(pr, who::maintainer);
  s.settle();
  CHECK_THAT(s.last_reply(pr), mentions("Merge cancelled", "merged") && !mentions("closed"));
}

TEST_CASE("the audit log has each PR of a forced stack, with its approvers") {
  Scenario s;
  const int lower = s.approved_pull();
  const int upper = s.approved_pull({.base = "change-1"});
  s.say(upper, who::maintainer, "@mergebot merge -f \"main is broken\"");
  const auto audit = s.audit();
  for (const int pr : {lower, upper}) {
    const auto entry = std::ranges::find_if(
        audit, [&](const AuditLine& line) { return line.pull == pr && line.action == "force_merged"; });
    REQUIRE(entry != audit.end());
    CHECK(entry->actor == who::maintainer);
    CHECK_THAT(entry->detail, mentions("main is broken", "approved by: bob"));
  }
}

TEST_CASE("a label does not merge a PR that was reopened after it landed") {
  Scenario s({.settings = by_label});
  const int pr = s.green_pull();
  put_label(s, pr, "automerge", who::author);
  REQUIRE(s.landed(pr));
  const auto replies = s.replies(pr);

  s.repo.reopen(pr, who::author);
  s.push_to(pr, {{"late.txt", "late\n"}});
  s.wait(5min);

  CHECK(s.replies(pr) == replies);
}

TEST_CASE("a cancel that is heard together with the label stops its merge") {
  Scenario s({.settings = by_label});
  const int pr = s.green_pull();
  s.repo.add_label(pr, "automerge", who::author);
  s.clock.advance(5s);
  s.repo.comment(pr, who::author, "@mergebot cancel");
  s.github.webhooks().drop();

  s.wait(5min);

  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("an automatic merge takes along no lower PR that is outside its paths") {
  Scenario s({.settings = "merge: {method: push, auto: [{paths: [docs]}]}"});
  const int lower = s.green_pull({.files = {{"code.cpp", "x\n"}}});
  s.green_pull({.files = {{"docs/a.md", "a\n"}}, .base = "change-1"});
  s.wait(2min);
  CHECK_FALSE(s.landed(lower));
}

TEST_CASE("an automatic merge does not bring back a lower PR that was reverted") {
  Scenario s({.settings = "merge: {method: push, keep_approvals: all, auto: [{label: automerge}]}"});
  const int lower = s.merged_pull();
  const int upper = s.approved_pull({.base = "change-1"});
  const auto run = s.run_ci(upper, {{"test", Outcome::pending}});
  put_label(s, upper, "automerge", who::reviewer);
  s.say(lower, who::maintainer, revert_it);
  s.finish_ci(run);
  s.wait(2min);
  CHECK(s.state(lower) == "reverted");
}

TEST_CASE("an automatic merge ends when its author's entry goes, whatever other entries there are") {
  Scenario s({.settings = "merge: {method: push, auto: [{author: alice}, {author: carol}]}"});
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  REQUIRE(s.state(pr) == "waiting");
  s.set_settings("merge: {method: push, auto: [{author: carol}]}");
  s.finish_ci(run);
  CHECK(s.state(pr) == "cancelled");
}

TEST_CASE("an automatic merge speaks once nothing but a person can move it on") {
  Scenario s({.settings = "merge: {method: push, title_pattern: '^fix:', auto: [{author: alice}]}"});
  const int pr = s.approved_pull();
  const auto run = s.run_ci(pr, {{"test", Outcome::pending}});
  CHECK(s.replies(pr).empty());
  s.finish_ci(run);
  CHECK_THAT(s.last_reply(pr), mentions("Merge started", "title"));
}

TEST_CASE("under a rule without approvers, a writer vouches for the head that they saw") {
  Scenario s({.settings = by_label,
              .rules = "- {name: Free, patterns: ['*'], approved_by: [], mandatory_checks_name: [pull]}"});
  s.repo.define_labels({"automerge"});
  const int pr = s.open_pull({.author = who::outsider});
  SECTION("not for one that comes before the bot has run their label command") {
    s.repo.comment(pr, who::reviewer, "@mergebot label automerge");
    s.clock.advance(5s);
    s.repo.push_to(pr, {{"unseen.txt", "unseen\n"}});
    s.clock.advance(5s);
    s.run_ci(pr);
    CHECK(includes(s.labels(pr), "automerge"));
    CHECK_FALSE(s.landed(pr));
  }
  SECTION("also after its author has asked in the same words") {
    s.run_ci(pr);
    s.say(pr, who::outsider, "@mergebot merge -w");
    REQUIRE(s.state(pr) == "waiting");
    s.say(pr, who::reviewer, "@mergebot merge -w");
    CHECK(s.landed(pr));
  }
}

TEST_CASE("a label whose webhook is lost counts, also if the bot reads the PR before it catches up") {
  Scenario s({.settings = by_label});
  const int pr = s.green_pull();
  s.repo.add_label(pr, "automerge", who::reviewer);
  s.github.webhooks().drop();
  s.say(pr, who::author, "@mergebot status");
  s.wait(2min);
  CHECK(s.landed(pr));
}

TEST_CASE("a command that meets an automatic merge as it lands is told how that ends") {
  Scenario s({.settings = "merge: {method: squash, auto: [{label: automerge}]}"});
  const int pr = s.green_pull();
  s.github.traffic().inject({.method = "PUT", .path = "*/merge"});
  s.repo.add_label(pr, "automerge", who::reviewer);
  while (!s.github.traffic().unmet().empty()) REQUIRE(s.step());
  s.repo.comment(pr, who::author, "@mergebot merge");
  while (s.replies(pr, "landing right now").empty()) REQUIRE(s.step());

  if (GENERATE(true, false)) {
    s.repo.close(pr, who::author);
  } else {
    s.repo.push_to(pr, {{"late.txt", "x\n"}});
  }
  s.wait(5s);

  CHECK_THAT(s.last_reply(pr), mentions("Merge cancelled"));
}

TEST_CASE("a label opens a backport when only a review's webhook tells of the merge") {
  Scenario s({.settings = with_backports});
  s.repo.set_branch("release/1", s.repo.tip("main"));
  const int pr = s.green_pull();
  put_label(s, pr, "backport/1", who::reviewer);
  s.repo.merge(pr, who::maintainer);
  s.github.webhooks().drop();

  s.repo.review(pr, who::maintainer, ReviewState::commented, "Thanks");
  s.wait(2min);

  CHECK(bases_of_open_pulls(s) == Strings{"release/1"});
}

TEST_CASE("a label opens a backport of a PR that was reopened after it landed") {
  Scenario s({.settings = with_backports});
  s.repo.set_branch("release/1", s.repo.tip("main"));
  const int pr = s.merged_pull();
  s.repo.reopen(pr, who::author);
  put_label(s, pr, "backport/1", who::reviewer);
  CHECK(includes(bases_of_open_pulls(s), "release/1"));
}

}  // namespace mergebot::scenario
