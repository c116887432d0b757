#pragma once

#include <string>

#include "core/model/ci.hpp"
#include "engine/features.hpp"
#include "store/idle_tests.hpp"

namespace mergebot::engine {

/// Reads the test reports of the default branch, for store::idle_tests().
[[nodiscard]] Feature signal_feature();

/// What was tested on the merge base and is not on the PR's head, as Markdown of at most 15 KB without a heading;
/// empty if nothing is lost. It may download, so call it outside any transaction;
/// each artifact is read once.
[[nodiscard]] std::string lost_signal(const Context& context, const Pull& pull, const Sha& merge_base,
                                      const CiReport& base, const CiReport& head);

}  // namespace mergebot::engine
