#pragma once

#include <catch2/catch.hpp>
#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/gate/gate.hpp"

namespace mergebot {

inline constexpr Instant gate_now{std::chrono::days(20'000)};

/// "pull / build" is a job of the workflow "pull"; a name with no " / " is a commit status.
inline Check result(const std::string& name, Outcome outcome, std::optional<FailureClass> failure_class = {}) {
  Check check{.name = name,
              .kind = CheckKind::status,
              .outcome = outcome,
              .url = "https://ci.example/log",
              .finished_at = gate_now,
              .failure_class = failure_class};
  if (const auto parts = split(name, " / "); parts.size() > 1) {
    check.kind = CheckKind::job;
    check.app = "github-actions";
    check.workflow_path = ".github/workflows/" + std::string(parts.front()) + ".yml";
    check.run_id = 1 + static_cast<std::int64_t>(std::hash<std::string_view>{}(parts.front()) % 1'000'000);
  }
  return check;
}

inline Check whole_run(const std::string& workflow, Outcome outcome) {
  auto check = result(workflow + " / ", outcome);
  check.name = workflow;
  check.kind = CheckKind::workflow;
  return check;
}

inline Opinion opinion_of(const std::string& login, ReviewState state = ReviewState::approved,
                          ReviewedChange change = ReviewedChange::current) {
  return {{.reviewer = login, .state = state, .commit = "abcdef0123", .submitted_at = gate_now}, change};
}

/// An outsider's PR that is ready to land, until a test changes a few facts.
struct GateCase {
  PullFacts facts{.pull = {.number = 7, .title = "Speed up", .author = "otto", .base = "main"},
                  .default_branch = "main",
                  .target = "main",
                  .files = {"src/sum.cpp"},
                  .opinions = {opinion_of("ana")},
                  .people = {.roles = {{"ana", Role::maintain}, {"ben", Role::write}, {"otto", Role::read}}},
                  .checks = {result("pull / build", Outcome::success)}};
  Policy policy{.rules = {{.name = "Core", .patterns = {"*"}, .approved_by = {"ana"}, .mandatory_checks = {"pull"}}}};
  MergeOptions options;

  Rule& rule() { return policy.rules.front(); }
  MergeSettings& merge() { return policy.settings.merge; }
  void add(Check check) { facts.checks.push_back(std::move(check)); }
  void ignore_current() { options = {MergeMode::ignore_current, ignorable_failures(facts, policy, true)}; }

  [[nodiscard]] Verdict verdict() const { return evaluate(facts, policy, options, gate_now); }
  [[nodiscard]] std::string reply() const { return describe_blockers(verdict().blockers, "lander"); }
  [[nodiscard]] std::vector<BlockerKind> kinds() const {
    std::vector<BlockerKind> found;
    for (const auto& blocker : verdict().blockers) found.push_back(blocker.kind);
    return found;
  }
};

using Kind = BlockerKind;
using Kinds = std::vector<BlockerKind>;

inline void expect(const GateCase& pr, const Kinds& kinds, const Strings& words = {}) {
  INFO(pr.reply());
  CHECK(pr.kinds() == kinds);
  for (const auto& word : words) CHECK_THAT(pr.reply(), Catch::Contains(word));
}

}  // namespace mergebot
