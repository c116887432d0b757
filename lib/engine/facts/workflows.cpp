#include "engine/facts/workflows.hpp"

#include <map>
#include <utility>
#include <vector>

#include "reports/workflow_file.hpp"

namespace mergebot::engine {
namespace {

/// Past this the files tell nothing, and what ran on a PR's last head is waited for instead.
constexpr std::size_t most_bytes_of_workflows = std::size_t{32} << 20;

std::map<std::string, git::Id> list_workflows(git::Mirror& mirror, const Strings& folders, const Sha& commit) {
  for (const auto& folder : folders) {
    auto files = mirror.list_folder(commit, folder);
    std::erase_if(files,
                  [](const auto& file) { return !file.first.ends_with(".yml") && !file.first.ends_with(".yaml"); });
    if (!files.empty()) return files;
  }
  return {};
}

WorkflowFiles read_workflows(git::Mirror& mirror, const std::map<std::string, git::Id>& listed) {
  std::vector<git::Id> ids;
  ids.reserve(listed.size());
  for (const auto& file : listed) ids.push_back(file.second);
  const auto texts = ids.empty() ? std::nullopt : mirror.read_contents(ids, most_bytes_of_workflows);
  WorkflowFiles files;
  if (!texts) return files;
  auto text = texts->begin();
  for (const auto& each : listed) {
    if (auto file = reports::read_workflow(each.first, *text++)) files.emplace(each.first, *std::move(file));
  }
  return files;
}

}  // namespace

std::shared_ptr<const WorkflowFiles> workflows_at(git::Mirror& mirror, KnownWorkflows& known, const Strings& folders,
                                                  const Sha& commit) {
  if (auto files = known.find(commit)) return files;
  const auto listed = list_workflows(mirror, folders, commit);
  std::string contents;
  for (const auto& [path, id] : listed) contents.append(path).append(1, '\0').append(id).append(1, '\0');
  auto files = known.find(contents);
  if (!files) {
    files = std::make_shared<WorkflowFiles>(read_workflows(mirror, listed));
    known.keep(contents, files, 1 + listed.size());
  }
  known.keep(commit, files, 1 + listed.size());
  return files;
}

}  // namespace mergebot::engine
