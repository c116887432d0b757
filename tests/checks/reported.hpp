#pragma once

#include <algorithm>
#include <catch2/catch.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/checks/evidence.hpp"
#include "reports/workflow_file.hpp"

namespace mergebot {

using Jobs = std::vector<std::pair<std::string, Outcome>>;

/// What a forge reports of one PR's head, with ids that grow and a clock that ticks at each report.
struct Reported {
  static constexpr Instant opened{std::chrono::days(20'000)};
  static constexpr const char* ci_file = ".github/workflows/ci.yml";

  CiReport report;
  PullHistory history{
      .pull = {.number = 7, .title = "Mine", .head_branch = "topic", .base = "main", .created_at = opened},
      .files = {"src/sum.cpp"}};
  std::int64_t next_id = 1;

  Instant tick() { return opened + std::chrono::seconds(2 * next_id++); }

  void run(const std::string& name, const std::string& file, Outcome outcome) {
    const auto id = next_id;
    const auto time = tick();
    report.runs.push_back({.id = id,
                           .suite_id = id,
                           .name = name,
                           .path = file,
                           .event = "pull_request",
                           .branch = "topic",
                           .outcome = outcome,
                           .created_at = time,
                           .updated_at = time,
                           .started_at = time});
  }
  void update_run(int attempt, Outcome outcome) {
    auto& last = report.runs.back();
    last.updated_at = tick();
    if (attempt != last.attempt) last.started_at = last.updated_at;
    last.attempt = attempt;
    last.outcome = outcome;
  }
  void check_run(const std::string& app, const std::string& name, Outcome outcome, std::int64_t suite = 0) {
    const auto time = tick();
    report.check_runs.push_back({.id = next_id,
                                 .suite_id = suite,
                                 .name = name,
                                 .app = app,
                                 .outcome = outcome,
                                 .started_at = time,
                                 .completed_at = outcome == Outcome::pending ? Instant{} : time});
  }
  void job(const std::string& name, Outcome outcome) {
    check_run("github-actions", name, outcome, report.runs.back().suite_id);
  }
  void status(const std::string& creator, const std::string& context, Outcome outcome) {
    report.statuses.push_back({.id = next_id++, .context = context, .outcome = outcome, .creator = creator});
  }

  /// A run of the workflow "CI" that ends as its worst job does.
  WorkflowRun& ci(const Jobs& jobs, const std::string& event = "pull_request") {
    using enum Outcome;
    run("CI", ci_file, pending);
    report.runs.back().event = event;
    for (const auto& [name, outcome] : jobs) job(name, outcome);
    for (const auto worst : {pending, failure, cancelled, success, skipped}) {
      if (std::ranges::count(jobs, worst, &Jobs::value_type::second) == 0) continue;
      update_run(1, worst);
      break;
    }
    return report.runs.back();
  }

  /// Gives the base and the head the workflow "CI". Both parts are YAML.
  void file(const std::string& on, const std::string& jobs = "{build: {}, test: {}}") {
    const auto read = reports::read_workflow(ci_file, "name: CI\non: " + on + "\njobs: " + jobs + "\n");
    REQUIRE(read);
    history.base_workflows = std::make_shared<WorkflowFiles>(WorkflowFiles{{ci_file, *read}});
    history.head_workflows = history.base_workflows;
  }

  void happens(PullEventKind kind, const std::string& subject = "") {
    history.timeline.push_back({.kind = kind, .time = tick(), .subject = subject});
  }

  [[nodiscard]] std::vector<Check> checks(Instant now = opened) const {
    return weigh_evidence(report, history, "lander[bot]", now);
  }
  [[nodiscard]] Strings folded() const { return lines_of(fold_checks(report, "lander[bot]")); }
  [[nodiscard]] Strings weighed(Instant now = opened) const { return lines_of(checks(now)); }

  static Strings lines_of(const std::vector<Check>& all) {
    const Strings absences{"", "not started", "former base", "other pull", "draft", "stacked"};
    Strings lines;
    lines.reserve(all.size());
    for (const auto& check : all) {
      const auto& absence = absences.at(static_cast<std::size_t>(check.absence));
      lines.push_back(join({check.name, absence.empty() ? std::string(name_of(check.outcome)) : absence}, ": "));
    }
    return lines;
  }
};

}  // namespace mergebot
