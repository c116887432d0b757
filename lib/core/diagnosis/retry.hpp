#pragma once

#include <string>
#include <vector>

#include "core/checks/checks.hpp"

/// What the command `retry` does, and says.
namespace mergebot {

struct RetriedRun {
  enum class Fate { started, deferred, refused };

  WorkflowRun run;
  Strings jobs;  // those that failed
  Fate fate = Fate::started;
  std::string refusal;  // the forge's words
};

struct RetryPlan {
  std::vector<RetriedRun> runs;  // `deferred` if still going
  Strings outside_checks;        // failed, and not the forge's to run
  Strings broken_workflows;
};

[[nodiscard]] RetryPlan plan_retry(const CiReport& report, std::string_view own_login);
[[nodiscard]] std::string retry_reply(const RetryPlan& plan, const Sha& head, std::string_view forge);
[[nodiscard]] std::string rerun_refusal(const WorkflowRun& run, std::string_view refusal, std::string_view forge);

}  // namespace mergebot
