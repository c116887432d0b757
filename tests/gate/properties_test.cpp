#include <algorithm>
#include <catch2/catch.hpp>
#include <initializer_list>
#include <random>
#include <set>

#include "gate/gate_case.hpp"

namespace mergebot {
namespace {

constexpr unsigned seeds = 600;

/// Draws from few names, so that rules, reviews and checks often meet.
struct Dice {
  explicit Dice(unsigned seed) : engine(seed) {}

  bool one_in(unsigned n) { return engine() % n == 0; }
  template <typename Value>
  Value pick(std::initializer_list<Value> values) {
    return *(values.begin() + engine() % values.size());
  }
  std::string path() { return pick({"src/a.cpp", "src/gpu/b.cu", "docs/c.md"}); }
  std::string login() { return pick({"ana", "ben", "otto"}); }
  std::string check_name() { return pick({"pull / build", "pull / test", "Lint / x", "BC Lint / x", "DCO"}); }
  Outcome outcome() {
    using enum Outcome;
    return pick({success, success, success, success, skipped, pending, failure, cancelled});
  }

  GateCase pull() {
    using enum FailureClass;
    GateCase pr;
    pr.facts.files = {path()};
    pr.facts.opinions.push_back(opinion_of("ben", one_in(8) ? ReviewState::changes_requested : ReviewState::approved));
    for (int i = 0; i < 3; ++i) {
      pr.add(result(check_name(), outcome(), pick({new_failure, undiagnosed, flaky, unstable})));
    }
    pr.policy.rules.clear();
    for (const auto* name : {"One", "Two", "Three"}) {
      pr.policy.rules.push_back({.name = name,
                                 .patterns = {pick({"*", "src", "docs"}), pick({"-src/gpu", "**.md"})},
                                 .approved_by = {login()},
                                 .mandatory_checks = {pick({"pull", "Lint", "DCO"})},
                                 .ignore_flaky_failures = !one_in(4)});
    }
    pr.merge().wait_for = pick({WaitFor::all, WaitFor::mandatory});
    pr.options.mode = pick({MergeMode::plain, MergeMode::green, MergeMode::force});
    return pr;
  }

  CiReport report() {
    CiReport drawn;
    for (std::int64_t id = 1; id <= 8; ++id) {
      if (one_in(2)) {
        drawn.runs.push_back({.id = id,
                              .suite_id = id,
                              .name = "CI",
                              .path = pick({"a", "b"}),
                              .attempt = pick({1, 2}),
                              .outcome = outcome()});
      }
      drawn.check_runs.push_back({.id = id,
                                  .suite_id = pick({6, 7, 8}),
                                  .name = pick({"x", "y"}),
                                  .app = pick({"github-actions", "github-actions", "other"}),
                                  .outcome = outcome()});
      drawn.statuses.push_back({.id = id, .context = pick({"x", "X", "y"}), .outcome = outcome()});
    }
    return drawn;
  }

  std::mt19937 engine;
};

TEST_CASE("more files, fewer approvals or a new failure never bring a PR nearer to landing") {
  std::set<Readiness> seen;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const auto pr = dice.pull();
    const auto before = pr.verdict().readiness();
    seen.insert(before);

    auto wider = pr;
    wider.facts.files.push_back(dice.path());
    REQUIRE(wider.verdict().readiness() >= before);

    auto unapproved = pr;
    unapproved.facts.opinions.erase(unapproved.facts.opinions.begin());
    REQUIRE(unapproved.verdict().readiness() >= before);

    auto failing = pr;
    failing.add(result(dice.check_name(), Outcome::failure));
    REQUIRE(failing.verdict().readiness() >= (pr.options.mode == MergeMode::force ? before : Readiness::blocked));
  }
  CHECK(seen.size() == 3);
}

TEST_CASE("a waiting PR is ready once everything that it waits for has passed") {
  int waited = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    auto pr = Dice(seed).pull();
    if (pr.verdict().readiness() != Readiness::waiting) continue;
    ++waited;
    for (auto& check : pr.facts.checks) {
      if (check.outcome == Outcome::pending || check.failure_class == FailureClass::undiagnosed) {
        check.outcome = Outcome::success;
      }
    }
    for (const auto* name : {"Lint / late", "DCO"}) pr.add(result(name, Outcome::success));
    REQUIRE(pr.verdict().readiness() == Readiness::ready);
  }
  CHECK(waited > 20);
}

TEST_CASE("the order of rules, reviews and checks does not change whether a PR may land") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    auto pr = dice.pull();
    const auto before = pr.verdict().readiness();
    std::ranges::shuffle(pr.policy.rules, dice.engine);
    std::ranges::shuffle(pr.facts.opinions, dice.engine);
    std::ranges::shuffle(pr.facts.checks, dice.engine);
    REQUIRE(pr.verdict().readiness() == before);
  }
}

TEST_CASE("a report folds the same in any order and with repeats") {
  const auto summary = [](const CiReport& report) {
    Strings lines;
    for (const auto& check : fold_checks(report, "lander")) {
      lines.push_back(check.name + " " + std::to_string(check.id) + " " + std::string(name_of(check.outcome)));
    }
    return lines;
  };
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    auto report = dice.report();
    const auto before = summary(report);
    report.check_runs.push_back(report.check_runs.back());
    std::ranges::shuffle(report.runs, dice.engine);
    std::ranges::shuffle(report.check_runs, dice.engine);
    std::ranges::shuffle(report.statuses, dice.engine);
    REQUIRE(summary(report) == before);
  }
}

}  // namespace
}  // namespace mergebot
