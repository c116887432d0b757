#pragma once

#include <string>

#include "core/model/ci.hpp"
#include "engine/features/diagnosis/ports.hpp"

namespace mergebot::engine {

/// What was tested on the merge base and is not on the PR's head, as Markdown of at most 15 KB without a heading;
/// empty if nothing is lost. It may download, so call it outside any transaction;
/// each artifact is read once.
[[nodiscard]] std::string lost_signal(const DiagnosisPorts& ports, const Pull& pull, const Sha& merge_base,
                                      const CiReport& base, const CiReport& head);

}  // namespace mergebot::engine
