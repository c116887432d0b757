#pragma once

#include <memory>
#include <string>

#include "base/cache.hpp"
#include "core/checks/workflow_file.hpp"
#include "core/model/pull.hpp"
#include "git/mirror.hpp"

namespace mergebot::engine {

/// By commit, and by the files' contents, which most commits share.
using KnownWorkflows = Cache<std::string, WorkflowFiles>;

/// The workflows of a commit that has been fetched: those in the first of `folders` that has any.
[[nodiscard]] std::shared_ptr<const WorkflowFiles> workflows_at(git::Mirror& mirror, KnownWorkflows& known,
                                                                const Strings& folders, const Sha& commit);

}  // namespace mergebot::engine
