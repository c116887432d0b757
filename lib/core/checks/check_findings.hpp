#pragma once

#include <string>
#include <vector>

#include "core/checks/check_names.hpp"
#include "core/checks/merge_options.hpp"
#include "core/model/rule.hpp"
#include "core/model/settings.hpp"

/// What a PR's checks mean for one merge under one rule. Pointers lead into the checks that were judged.
namespace mergebot {

enum class MandatedBy { nothing, rule, start_ci, protection };

/// Why a failure stops the merge although one might expect it not to.
enum class NoExcuse {
  none_offered,
  broken_workflow,
  never_skip,
  mandatory_cancelled,
  mandatory_without_right,
  green_asked,
  strict_rule,
  kept_jobs_from_running,
  too_many,
};

struct StoppingFailure {
  const Check* check = nullptr;
  MandatedBy mandated_by = MandatedBy::nothing;
  NoExcuse why = NoExcuse::none_offered;
  bool ignorable = false;    // by `merge -i`
  bool needs_right = false;  // `ignore_mandatory`, for that
};

struct MissingCheck {
  std::string name;
  MandatedBy mandated_by = MandatedBy::rule;
  Strings sources;  // that may report it; empty if any may
};

struct CheckFindings {
  std::vector<StoppingFailure> failures;
  std::vector<const Check*> too_old;
  std::vector<MissingCheck> missing;
  std::vector<const Check*> absent;  // expected, and with no result that counts
  std::vector<const Check*> pending;
  std::vector<const Check*> undiagnosed;
  std::vector<const Check*> unapproved_runs;
  bool nothing_reported = false;
  bool mandatory_unfinished = false;
  Strings skipped;
  Strings tolerated;

  [[nodiscard]] Readiness readiness() const;
};

[[nodiscard]] CheckFindings judge_checks(const std::vector<Check>& checks, const Rule& rule, const Settings& settings,
                                         const MergeOptions& options, Instant now, const BaseChecks& base = {});

}  // namespace mergebot
