#pragma once

#include <optional>

#include "engine/facts/ports.hpp"
#include "store/remarks.hpp"

namespace mergebot::engine {

/// Why `remark` cannot have been about the PR as it is now, if it cannot.
[[nodiscard]] std::optional<Blocker> outdated(const FactPorts& ports, const store::Remark& remark, const Pull& pull);

}  // namespace mergebot::engine
