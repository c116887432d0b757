#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/gate/gate.hpp"

namespace mergebot {

/// For a PR that ghstack made, from `gh/USER/N/head` into `gh/USER/N/base`: the branch `gh/USER/N/orig`.
[[nodiscard]] std::optional<std::string> ghstack_orig_branch(const Pull& pull);

/// The PR that a commit on an `orig` branch says it belongs to.
[[nodiscard]] std::optional<int> ghstack_pull_number(std::string_view commit_message);

struct LowerVerdict {
  int number = 0;
  Verdict verdict;
};

/// A stack lands whole or not at all, so what stops a PR below stops this one.
[[nodiscard]] Verdict stack_verdict(Verdict own, const std::vector<LowerVerdict>& lower);

}  // namespace mergebot
