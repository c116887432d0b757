#include <catch2/catch.hpp>
#include <map>

#include "core/rules/review_history.hpp"
#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

Instant at_second(int count) { return gate_now + std::chrono::seconds(count); }

PullEvent retarget_at(int second) { return {PullEventKind::base_changed, at_second(second), "otto"}; }

TEST_CASE_METHOD(GateCase, "an approval does not cover the approver's own change") {
  rule().approved_by = {"ana", "ben"};
  merge().keep_approvals = GENERATE(KeepApprovals::same_change, KeepApprovals::all);
  SECTION("known") {
    facts.changers.logins = {"ANA"};
    expect(*this, {Kind::approval}, {"1 approval from `ben`.", "their own work", "allow_self_approval"});
  }
  SECTION("or possible") {
    facts.changers.unknown = true;
    expect(*this, {Kind::approval}, {"no record of who pushed", "pushing again"});
  }
  merge().allow_self_approval = true;
  expect(*this, {});
}

TEST_CASE_METHOD(GateCase, "an approval lapses while its review is requested again") {
  merge().keep_approvals = KeepApprovals::all;
  facts.pull.requested_reviewers = {"ben"};
  expect(*this, {});
  facts.pull.requested_reviewers.emplace_back("Ana");
  expect(*this, {Kind::approval}, {"requested again"});
  CHECK(verdict().blockers.front().mendable());
}

TEST_CASE_METHOD(GateCase, "a landing spends the approvals before it, however it was undone") {
  facts.landed_at = at_second(1);
  expect(*this, {Kind::approval}, {"reverted"});
  facts.changes_nothing = true;
  expect(*this, {Kind::empty_change});
  CHECK_FALSE(verdict().blockers.front().mendable());
}

TEST_CASE_METHOD(GateCase, "an approval of an unknown base is one of another change") {
  facts.opinions.front().change = ReviewedChange::unknown_base;
  expect(*this, {Kind::approval}, {"base has changed"});
  merge().keep_approvals = KeepApprovals::all;
  expect(*this, {});
}

TEST_CASE("the base at a review follows from the timeline and the bot's record") {
  const auto heard = [](int second, const char* from) { return BaseChange{at_second(second), from, "tip"}; };
  const auto found = [](int second, const char* from) { return BaseChange{at_second(second), from, "tip", true}; };
  const BaseThen present;
  const BaseThen former{BaseThen::former, "tip"};
  const BaseThen unknown{BaseThen::unknown};
  struct Row {
    std::string what;
    Timeline timeline;
    std::vector<BaseChange> changes;
    BaseThen base;
  };
  const std::vector<Row> rows{
      {"never retargeted", {}, {}, present},
      {"before the review", {retarget_at(5)}, {heard(5, "side")}, present},
      {"before it, and noticed after it", {retarget_at(5)}, {found(30, "side")}, present},
      {"after it", {retarget_at(20)}, {heard(21, "side")}, former},
      {"in its second", {retarget_at(10)}, {heard(10, "side")}, former},
      {"the timeline lags", {}, {heard(20, "side")}, former},
      {"noticed late", {retarget_at(20)}, {found(30, "side")}, former},
      {"before the bot knew the PR", {retarget_at(20)}, {}, unknown},
      {"there and back, unseen", {retarget_at(5), retarget_at(20)}, {}, unknown},
      {"twice, and noticed as once", {retarget_at(5), retarget_at(20)}, {found(30, "side")}, unknown},
      {"only the second was heard", {retarget_at(20), retarget_at(30)}, {heard(30, "main")}, unknown},
      {"away and back", {retarget_at(20), retarget_at(30)}, {heard(20, "main"), heard(30, "side")}, present},
      {"the forge names it", {{PullEventKind::base_changed, at_second(20), "otto", "main"}}, {}, present},
  };
  for (const auto& row : rows) {
    CAPTURE(row.what);
    CHECK(base_at(at_second(10), {.base = "main"}, {.timeline = row.timeline, .base_changes = row.changes}) ==
          row.base);
  }
}

TEST_CASE("a former base must give the same change as it was at the review and at the retarget") {
  const ReviewHistory history{
      .base_tip = "now",
      .reviews = {{.id = 1, .reviewer = "ana", .state = ReviewState::approved, .commit = "head"}},
      .base_changes = {{at_second(0), "side", "left"}},
      .tips_seen = {{1, "seen"}}};
  const std::string differing = GENERATE("seen", "left", "neither");
  const auto opinions = opinions_on({.head = "head", .base = "main"}, history,
                                    [&](const Sha& /*head*/, const Sha& tip) { return tip != differing; });
  CHECK(opinions.at(0).change == (differing == "neither" ? ReviewedChange::same : ReviewedChange::different));
}

TEST_CASE("pushes are chained up to the head, from the record or else from webhooks") {
  Pull pull{.author = "otto", .head = "c", .created_at = at_second(10)};
  const auto chain = [&](const Pushes& recorded, const Pushes& heard = {}) {
    Strings steps;
    for (const auto& push : pushes_up_to_head(pull, recorded, heard, "lander")) {
      steps.push_back(join({push.before, push.after, push.pusher}, ":"));
    }
    return join(steps, " ");
  };
  CHECK(chain({{"", "a", "otto"}, {"", "c", "ana"}, {"c", "d", "ben"}}, {{"", "c", "ben"}}) == ":a:otto a:c:ana");
  CHECK(chain({{"", "a", "ana"}}, {{"", "a", "otto"}, {"", "c", "ben"}}) == ":a:ana a:c:ben");
  CHECK(chain({{"", "a", "otto"}}) == ":a:otto a:c:");
  CHECK(chain({{"", "a", "ana"}, {"a", "", "otto"}, {"", "c", "otto"}}) == ":c:otto");
  CHECK(chain({{"", "c", "ana"}, {"c", "", "otto"}, {"", "c", "otto"}}) == ":c:ana c:c:otto");
  CHECK(chain({{"", "c", "lander"}}, {{"", "c", "lander"}, {"", "c", "ana"}}) == ":c:ana");
  pull.from_fork = true;
  CHECK(chain({}) == ":c:otto");
}

TEST_CASE("only pushes that the PR still holds make a changer") {
  const std::map<Sha, PushEffect> effects{
      {"b", PushEffect::on_base}, {"c", PushEffect::lasts}, {"d", PushEffect::none}, {"f", PushEffect::lasts}};
  const Pushes pushes{{"", "a", "dan"},  {"a", "b", "cleo"}, {"b", "c", "ana"},
                      {"c", "d", "ben"}, {"d", "e", "Otto"}, {"e", "f", ""}};
  const auto changers =
      changers_of({.author = "otto"}, pushes, [&](const Push& push) { return effects.at(push.after); });
  CHECK(changers.logins == Strings{"ana"});
  CHECK(changers.unknown);
}

TEST_CASE_METHOD(GateCase, "a rule with authors serves only what they alone have made") {
  policy.rules.push_back({.name = "Bumps", .patterns = {"src"}, .min_approvals = 0, .authors = {"Otto", "acme/bots"}});
  facts.people.teams["acme/bots"] = {"helper"};
  facts.opinions = {};
  options.commenter_can_write = false;
  facts.changers.logins = {"helper"};
  expect(*this, {});
  CHECK(verdict().rule == "Bumps");
  SECTION("another's PR") {
    facts.pull.author = "ben";
    expect(*this, {Kind::approval});
    policy.rules.erase(policy.rules.begin());
    expect(*this, {Kind::files}, {"No rule serves"});
  }
  SECTION("another's push") {
    facts.changers.logins.emplace_back("ben");
    expect(*this, {Kind::approval}, {"`Bumps`", "changed by `ben`"});
  }
  SECTION("an unknown push") {
    facts.changers.unknown = true;
    expect(*this, {Kind::approval}, {"no record"});
  }
  SECTION("another's retarget") {
    facts.changers.retargeters = {"ben"};
    expect(*this, {Kind::approval}, {"changed by `ben`"});
  }
  SECTION("an objection") {
    facts.opinions = {opinion_of("ben", ReviewState::changes_requested)};
    expect(*this, {Kind::changes_requested});
  }
}

TEST_CASE_METHOD(GateCase, "the title must match its pattern, even by force") {
  merge().title_pattern = "^(feat|fix): ";
  options.mode = MergeMode::force;
  expect(*this, {Kind::title}, {"`^(feat|fix): `", "Edit the title"});
  CHECK(verdict().blockers.front().mendable());
  facts.pull.title = "fix: round the sum";
  expect(*this, {});
}

}  // namespace
}  // namespace mergebot
