#pragma once

#include <map>
#include <string>

#include "base/text.hpp"

namespace mergebot {

/// The branch that each of these labels asks for under `labels.backport`. What `*` stands for carries over.
[[nodiscard]] std::map<std::string, std::string> backports_of(const Strings& labels,
                                                              const std::map<std::string, std::string>& patterns);

}  // namespace mergebot
