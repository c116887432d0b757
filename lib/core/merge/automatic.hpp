#pragma once

#include <optional>

#include "core/merge/merge.hpp"

/// Merging without a command, under `merge.auto`.
namespace mergebot {

/// Its conditions on the label and the title. Who added the label, and the author, are the caller's to check.
[[nodiscard]] bool meets_on_its_face(const AutoMerge& entry, const Pull& pull);
/// Every changed file is among its paths, if it has any.
[[nodiscard]] bool meets_by_files(const AutoMerge& entry, const Strings& files);

/// Why a merge that `trigger` started is no longer wanted, if it is not. `files` are those of the PR's whole stack.
[[nodiscard]] std::optional<Blocker> withdrawal(const AutoTrigger& trigger, const PullFacts& facts,
                                                const Strings& files, const MergeSettings& settings);

/// Whether this head has not had its merge yet. After a failure, a `cancel` or a revert, only a new label asks again.
[[nodiscard]] bool wants_auto_merge(const std::optional<Merge>& latest, const Pull& pull,
                                    std::optional<Instant> reverted_at, std::optional<Instant> labelled_at);

}  // namespace mergebot
