#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "core/signal/signal_report.hpp"

namespace mergebot::reports {

/// The text of a file of the repository, or nothing if there is none. It may throw InputError.
using FileReader = std::function<std::optional<std::string>(const std::string& path)>;

/// Whether GitHub would take the file for a workflow.
[[nodiscard]] bool is_workflow_file(std::string_view path);

/// The first thing that keeps a workflow from starting, in its own file or in a local workflow that it calls: bad YAML,
/// a missing part, or a call that does not fit. Expressions are not checked. Nothing if the file itself is missing.
[[nodiscard]] std::optional<WorkflowError> find_workflow_error(const std::string& path, const FileReader& read);

/// Only whether the file itself is YAML.
[[nodiscard]] std::optional<WorkflowError> find_syntax_error(const std::string& path, const FileReader& read);

}  // namespace mergebot::reports
