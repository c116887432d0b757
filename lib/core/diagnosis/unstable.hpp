#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/checks/checks.hpp"

namespace mergebot {

/// Somebody's word that a job's result means nothing.
struct UnstableMark {
  std::string job;
  int issue = 0;  // 0 for the setting `ci.unstable`

  bool operator==(const UnstableMark&) const = default;
};

/// The job that an open issue titled "UNSTABLE job" names. Whether its author may say so is for the caller to ask.
[[nodiscard]] std::optional<std::string> job_called_unstable(const Issue& issue);

/// The first mark that has the check's whole name: in any shard, or without its matrix.
[[nodiscard]] const UnstableMark* unstable_mark_of(const Check& check, const std::vector<UnstableMark>& marks);

}  // namespace mergebot
