#include "sandbox/state.hpp"
#include "scenario_kit/scenario.hpp"

namespace mergebot::scenario {
namespace {

constexpr const char* stable_branch_settings =
    "merge: {method: push}\ntrunk: {stable_branch: stable, required: [trunk]}";

Sha move_main_on(Scenario& s, const Files& files = {{"elsewhere.txt", "moved on\n"}}) {
  auto tip = s.repo.commit("main", files);
  s.settle();
  return tip;
}

Sha parent_of_head(const Scenario& s, int pr) { return s.repo.log(s.repo.pull(pr).head).front().parents.at(0); }

std::string ask_in_vain_to_rebase(Scenario& s, int pr, const std::string& command = "@mergebot rebase") {
  const auto head = s.repo.pull(pr).head;
  const auto branches = s.repo.branches();
  auto answer = s.ask(pr, who::reviewer, command);
  CHECK(s.repo.pull(pr).head == head);
  CHECK(s.repo.branches() == branches);
  return answer;
}

void show_head_as(Scenario& s, int pr, const Sha& head) {
  const auto lock = s.repo.state().lock();
  s.repo.state().pull_topic(pr).pull.head = head;
}

void after_the_rebase_push(Scenario& s, const std::function<void()>& action) {
  auto& traffic = s.github.traffic();
  traffic.before("POST", git_push, [&traffic, action] { traffic.before("GET", "*/pulls/1", action); });
}

}  // namespace

TEST_CASE("a rebase keeps the approval of the same change, in the repository and in a fork") {
  const std::string author = GENERATE(who::author, who::outsider);
  Scenario s({.settings = "merge: {method: push, keep_approvals: same_change}"});
  const int pr = s.approved_pull({.author = author});
  const auto tip = move_main_on(s);

  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot rebase"), mentions("Rebased", "git pull --rebase"));

  CHECK(parent_of_head(s, pr) == tip);
  CHECK(s.audit().front().action == "rebased");
  s.run_ci(pr);
  s.say(pr, author, "@mergebot merge");
  CHECK(s.landed(pr));
}

TEST_CASE("a rebase goes onto the stable branch unless another is named") {
  Scenario s({.settings = stable_branch_settings});
  const int pr = s.open_pull();
  const auto stable = move_main_on(s);
  s.repo.set_branch("stable", stable);
  const auto tip = move_main_on(s, {{"later.txt", "x\n"}});

  s.say(pr, who::author, "@mergebot rebase");
  CHECK(parent_of_head(s, pr) == stable);
  CHECK_THAT(ask_in_vain_to_rebase(s, pr, "@mergebot rebase -s"), mentions("up to date", "rebase -b main"));
  s.say(pr, who::author, "@mergebot rebase -b main");
  CHECK(parent_of_head(s, pr) == tip);
}

TEST_CASE("a rebase that cannot be done changes nothing, and says why") {
  Scenario s({.settings = stable_branch_settings});
  s.repo.set_branch("stable", s.repo.tip("main"));
  const int pr = s.open_pull({.files = {{"README.md", "mine\n"}}, .branch = "mine"});
  const auto refusal = [&](int number) { return ask_in_vain_to_rebase(s, number, "@mergebot rebase -b main"); };

  SECTION("a conflict and a shut fork") {
    const int shut =
        s.open_pull({.author = who::outsider, .files = {{"README.md", "x\n"}}, .maintainer_can_modify = false});
    move_main_on(s, {{"README.md", "theirs\n"}});
    CHECK_THAT(refusal(pr), mentions("Rebase failed", "`README.md`", "git rebase FETCH_HEAD"));
    CHECK_THAT(refusal(shut), mentions("Allow edits by maintainers", "`README.md`"));
  }
  SECTION("nothing would be left") {
    move_main_on(s, {{"README.md", "mine\n"}, {"more.txt", "x\n"}});
    CHECK_THAT(refusal(pr), mentions("left empty"));
  }
  SECTION("a shared branch, or one with a stack on it") {
    const int of_stable = s.open_pull({.files = {{"s.txt", "x\n"}}, .branch = "stable"});
    const int above = s.open_pull({.base = "mine"});
    move_main_on(s);
    CHECK_THAT(refusal(of_stable), mentions("the stable branch", "never rewrites"));
    CHECK_THAT(refusal(pr), mentions("#" + std::to_string(above), "--update-refs"));
    s.repo.protect("mine");
    CHECK_THAT(refusal(pr), mentions("protected", "git merge"));
  }
  SECTION("ghstack's branch, with a base that is not ghstack's") {
    const int direct = s.open_pull({.branch = "gh/alice/1/head"});
    move_main_on(s);
    CHECK_THAT(refusal(direct), mentions("ghstack checkout"));
  }
  SECTION("a fork's protected branch") {
    const int forked = s.open_pull({.author = who::outsider, .branch = "guarded"});
    s.repo.fork(who::outsider).protect("guarded");
    move_main_on(s);
    CHECK_THAT(refusal(forked), mentions("GitHub refused the push"));
  }
  SECTION("no such branch, or a closed PR") {
    CHECK_THAT(ask_in_vain_to_rebase(s, pr, "@mergebot rebase -b nowhere"), mentions("no branch `nowhere`"));
    CHECK_THAT(ask_in_vain_to_rebase(s, pr, "@mergebot rebase --branch=--all"), mentions("no branch `--all`"));
    move_main_on(s);
    s.repo.close(pr, who::author);
    CHECK_THAT(refusal(pr), mentions("closed"));
  }
  SECTION("a push after the command") {
    move_main_on(s);
    s.repo.comment(pr, who::reviewer, "@mergebot rebase -b main");
    s.clock.advance(2s);
    const auto head = s.push_to(pr, {{"late.txt", "x\n"}});
    CHECK(s.repo.pull(pr).head == head);
    CHECK_THAT(s.last_reply(pr), mentions("newer than"));
  }
}

TEST_CASE("a rebase does not overwrite a push made meanwhile") {
  Scenario s;
  const int pr = s.green_pull({.author = GENERATE(who::author, who::outsider)});
  move_main_on(s);
  s.github.traffic().before("POST", git_push, [&] { s.repo.push_to(pr, {{"precious.txt", "x\n"}}); });

  s.say(pr, who::reviewer, GENERATE("@mergebot rebase", "@mergebot merge -r"));

  CHECK(s.repo.file(s.repo.pull(pr).head, "precious.txt") == "x\n");
  CHECK_THAT(s.last_reply(pr), mentions("failed", "pushed to the branch meanwhile"));
  CHECK(s.labels(pr).empty());
}

TEST_CASE("a rebase whose push fails or goes unanswered happens once, and is reported once") {
  const bool took_effect = GENERATE(false, true);
  Scenario s;
  const int pr = s.green_pull({.author = GENERATE(who::author, who::outsider)});
  const auto tip = move_main_on(s);
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = took_effect});
  s.repo.comment(pr, who::reviewer, "@mergebot merge -r");
  while (s.step()) {
  }
  s.github.webhooks().drop();
  s.repo.commit("main", {{"later.txt", "x\n"}});
  s.restart_bot();
  s.wait(5s);

  CHECK(parent_of_head(s, pr) == tip);
  CHECK(s.replies(pr, "Rebased").size() == 1);
  s.run_ci(pr);
  CHECK(s.landed(pr));
}

TEST_CASE("an unanswered rebase is reported as done though the author has built on it") {
  Scenario s;
  const int pr = s.open_pull();
  move_main_on(s);
  after_the_rebase_push(s, [&] {
    s.repo.push_to(pr, {{"next.txt", "x\n"}});
    s.github.webhooks().drop();
  });
  s.github.traffic().inject({.method = "POST", .path = git_push, .after_effect = true});

  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot rebase"), mentions("Rebased") && !mentions("failed"));
  CHECK(s.repo.file(s.repo.pull(pr).head, "next.txt") == "x\n");
  CHECK(s.github.traffic().count("POST", git_push) == 1);
}

TEST_CASE("a merge after a rebase waits for the new head, and for its checks") {
  const std::string command = GENERATE("@mergebot merge -r", "@mergebot rebase\n@mergebot merge");
  Scenario s;
  const int pr = s.green_pull({.branch = "mine"});
  const auto old_head = s.repo.pull(pr).head;
  move_main_on(s);
  after_the_rebase_push(s, [&] { show_head_as(s, pr, old_head); });
  if (GENERATE(false, true)) {
    s.repo.review(pr, who::reviewer, ReviewState::approved, command);
  } else {
    s.repo.comment(pr, who::reviewer, command);
  }
  s.clock.advance(5s);
  s.wait(3s);
  CHECK(s.state(pr) == "idle");

  show_head_as(s, pr, s.repo.tip("mine"));
  s.wait(10s);
  CHECK(s.state(pr) == "waiting");
  s.run_ci(pr);
  CHECK(s.landed(pr));
}

TEST_CASE("merge -r takes no head but the one that it pushed") {
  Scenario s;
  const int pr = s.green_pull();
  const auto old_head = s.repo.pull(pr).head;
  move_main_on(s);
  SECTION("another") {
    after_the_rebase_push(s, [&] { s.repo.push_to(pr, {{"more.txt", "x\n"}}); });
  }
  SECTION("the old one, for good") {
    after_the_rebase_push(s, [&] { show_head_as(s, pr, old_head); });
  }

  s.say(pr, who::maintainer, "@mergebot merge -r -f 'needed right now'");
  s.wait(4min);

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "GitHub gives its head as"));
  CHECK_FALSE(s.landed(pr));
}

TEST_CASE("merge -r rewrites nothing for a merge that would be refused, or when it need not") {
  Scenario s;
  const int unreviewed = s.open_pull();
  const int pr = s.green_pull();
  s.repo.commit("side", {{"side.txt", "x\n"}});
  CHECK_THAT(ask_in_vain_to_rebase(s, pr, "@mergebot merge -r side"), mentions("Merge failed", "`side`"));

  CHECK_THAT(s.ask(pr, who::reviewer, "@mergebot merge -r"), !mentions("Rebased"));
  CHECK(s.landed(pr));
  CHECK_THAT(ask_in_vain_to_rebase(s, unreviewed, "@mergebot merge -r"), mentions("Merge failed", "approv"));
}

TEST_CASE("merge -r -i ignores what was failing before the rebase, and nothing else") {
  Scenario s;
  const int pr = s.approved_pull();
  s.run_ci(pr, {{"test"}, {"docs", Outcome::failure}});
  move_main_on(s);
  s.say(pr, who::maintainer, "@mergebot merge -r -i");
  REQUIRE(s.state(pr) == "waiting");

  const auto outcome = GENERATE(Outcome::success, Outcome::failure);
  s.run_ci(pr, {{"test", outcome}, {"docs", Outcome::failure}});
  s.wait(2min);

  CHECK(s.landed(pr) == (outcome == Outcome::success));
}

TEST_CASE("a rebase that brings in another branch's commits counts as a push") {
  Scenario s;
  const int pr = s.green_pull();
  s.repo.commit("side", {{"side.txt", "unreviewed\n"}});
  s.repo.comment(pr, who::maintainer, "@mergebot rebase -b side\n@mergebot merge -f 'needed right now'");
  s.clock.advance(5s);
  s.settle();

  CHECK(parent_of_head(s, pr) == s.repo.tip("side"));
  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "newer than"));
}

TEST_CASE("a review of an earlier head commands nothing on the bot's rebase of a later one") {
  Scenario s;
  const int pr = s.green_pull();
  s.repo.review(pr, who::maintainer, ReviewState::approved, "@mergebot merge");
  const auto late = s.github.webhooks().take();
  s.repo.push_to(pr, {{"unseen.txt", "x\n"}});  // in the same second
  s.repo.commit("main", {{"elsewhere.txt", "x\n"}});
  s.say(pr, who::author, "@mergebot rebase");

  for (const auto& delivery : late) s.github.webhooks().send(delivery);
  s.settle();

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "newer than"));
}

TEST_CASE("merge -r does not wait for the head of a PR that has been closed") {
  Scenario s;
  const int pr = s.green_pull();
  move_main_on(s);
  s.github.traffic().before("POST", git_push, [&] { s.repo.close(pr, who::author); });

  s.say(pr, who::maintainer, "@mergebot merge -r");

  CHECK_THAT(s.last_reply(pr), mentions("Merge failed", "closed"));
}

}  // namespace mergebot::scenario
