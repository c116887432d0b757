#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checks/merge_options.hpp"
#include "core/gate/blocker.hpp"
#include "core/gate/freezes.hpp"
#include "core/rules/facts.hpp"
#include "core/rules/standing.hpp"

namespace mergebot {

struct Verdict {
  std::vector<Blocker> blockers;      // all of them, the most important first
  std::string rule;                   // the first rule that passes, or else the closest
  Strings approvers;                  // whose approvals count
  Strings skipped;                    // Markdown-free names of the checks, labels and freeze that -f or -i passed over
  Strings tolerated;                  // failed checks that diagnosis showed to be unrelated
  std::optional<Instant> changes_at;  // when the calendar next begins or ends a freeze
  std::map<int, Strings> approvers_in_stack;  // of each PR that would land, by number

  [[nodiscard]] Readiness readiness() const;
};

/// "ready", "waiting", "blocked".
[[nodiscard]] std::string_view name_of(Readiness readiness);

/// The one decision on whether a PR may land.
[[nodiscard]] Verdict evaluate(const PullFacts& facts, const Policy& policy, const MergeOptions& options, Instant now);

/// The names that `merge -i` would ignore now.
[[nodiscard]] Strings ignorable_failures(const PullFacts& facts, const Policy& policy, bool may_ignore_mandatory);

}  // namespace mergebot
