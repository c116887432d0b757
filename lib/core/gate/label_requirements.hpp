#pragma once

#include <vector>

#include "base/text.hpp"

/// Patterns for labels take `*`, and ignore letter case as GitHub's labels do.
namespace mergebot {

/// The groups of patterns (`labels.required` or `labels.expected`) that none of `labels` satisfies.
[[nodiscard]] std::vector<Strings> missing_label_groups(const std::vector<Strings>& groups, const Strings& labels);

/// Those of `labels` that one of `patterns` matches.
[[nodiscard]] Strings labels_matching(const Strings& patterns, const Strings& labels);

}  // namespace mergebot
