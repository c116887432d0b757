#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/signal/lost_jobs.hpp"

namespace mergebot {

struct WorkflowError {
  std::string file;  // the workflow's own, or one that it calls
  int line = 0;      // 0 if the error is about the whole file
  std::string cause;
};

struct UnstartedWorkflow {
  std::string name;
  std::string url;  // of its run, if it has one
  std::optional<WorkflowError> error;
  bool removed = false;  // by the PR, or kept from running on PRs
};

struct TestList {
  static constexpr std::size_t most_names = 10;

  Strings names;
  std::size_t total = 0;
};

struct UnreadArtifact {
  std::string name;
  std::string problem;
  bool on_base = false;
};

struct WorkflowTests {
  std::string workflow;
  bool run_failed = false;
  TestList vanished;
  TestList skipped;
  TestList newly_expected_to_fail;
  TestList unexpectedly_passing;
  std::vector<UnreadArtifact> unread;
};

struct SignalReport {
  std::vector<UnstartedWorkflow> workflows;
  std::vector<LostJob> jobs;
  std::vector<WorkflowTests> tests;
};

constexpr std::size_t max_signal_report_bytes = 15'000;

/// A Markdown list, or nothing if no signal is lost.
[[nodiscard]] std::string describe_lost_signal(const SignalReport& report);

}  // namespace mergebot
