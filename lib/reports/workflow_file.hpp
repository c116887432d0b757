#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/checks/workflow_file.hpp"

namespace mergebot::reports {

/// Nothing if the text is not YAML or has no jobs, so that the forge would not run it either.
[[nodiscard]] std::optional<WorkflowFile> read_workflow(const std::string& path, std::string_view text);

}  // namespace mergebot::reports
