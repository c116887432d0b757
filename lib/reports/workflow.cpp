#include "reports/workflow.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>

#include "base/errors.hpp"
#include "reports/workflow_nodes.hpp"

namespace mergebot::reports {
namespace {

using Finding = std::optional<WorkflowError>;

/// GitHub allows fifty called workflows.
constexpr std::size_t max_workflow_files = 51;

struct LoadedWorkflow {
  std::optional<Node> root;  // nothing if it is missing or has an error
  Finding error;
};

LoadedWorkflow load_workflow(const std::string& path, const FileReader& read) {
  try {
    const auto text = read(path);
    if (!text) return {};
    return {config::yaml::parse(*text), std::nullopt};
  } catch (const InputError& refusal) {
    static const RE2 located(R"((?s)line (\d+): (.*))");
    WorkflowError error{path, 0, refusal.what()};
    RE2::FullMatch(refusal.what(), located, &error.line, &error.cause);
    return {std::nullopt, error};
  }
}

bool has_key(const Node* map, std::string_view key) {
  return std::ranges::any_of(members_of(map), [&](const Node& entry) { return equals_ignoring_case(entry.key, key); });
}

Finding job_error(const std::string& path, const Node& jobs, const Node& job) {
  if (job.find("runs-on") == nullptr && job.find("uses") == nullptr) {
    return WorkflowError{path, job.line, fmt::format("the job {} has neither runs-on nor uses", job.key)};
  }
  for (const auto& needed : members_of(job.find("needs"))) {
    if (has_key(&jobs, needed.text)) continue;
    return WorkflowError{path, needed.line, fmt::format("{} needs {}, which is not a job", job.key, needed.text)};
  }
  for (const auto& step : members_of(job.find("steps"))) {
    if ((step.find("run") == nullptr) == (step.find("uses") == nullptr)) {
      return WorkflowError{path, step.line, "a step must have either run or uses"};
    }
  }
  return std::nullopt;
}

Finding call_error(const std::string& path, const Node& job, const Node& uses, const Node& called) {
  const auto* events = called.find("on");
  const auto is_call = [](const Node& event) { return event.key == "workflow_call" || event.text == "workflow_call"; };
  if (std::ranges::none_of(members_of(events), is_call)) {
    return WorkflowError{path, uses.line, fmt::format("{} does not run on workflow_call", uses.text)};
  }
  const auto* inputs = entry_of(entry_of(events, "workflow_call"), "inputs");
  for (const auto& given : members_of(job.find("with"))) {
    if (has_key(inputs, given.key)) continue;
    return WorkflowError{path, given.line, fmt::format("{} has no input {}", uses.text, given.key)};
  }
  for (const auto& input : members_of(inputs)) {
    const auto* required = input.find("required");
    if (required == nullptr || required->text != "true" || has_key(job.find("with"), input.key)) continue;
    return WorkflowError{path, uses.line, fmt::format("{} requires the input {}", uses.text, input.key)};
  }
  return std::nullopt;
}

class WorkflowChecker {
 public:
  explicit WorkflowChecker(const FileReader& read) : read_(read) {}

  /// Each file is checked once, so workflows that call each other come to an end.
  Finding check(const std::string& path) {
    if (files_.contains(path) || files_.size() == max_workflow_files) return std::nullopt;
    const auto& file = files_[path] = load_workflow(path, read_);
    if (!file.root) return file.error;

    const auto* jobs = file.root->find("jobs");
    if (file.root->find("on") == nullptr) return WorkflowError{path, 0, "there is no key on, to say when it runs"};
    if (jobs == nullptr || jobs->children.empty()) return WorkflowError{path, 0, "there are no jobs"};
    for (const auto& job : jobs->children) {
      if (auto error = job_error(path, *jobs, job)) return error;
      if (auto error = check_call(path, job)) return error;
    }
    return std::nullopt;
  }

 private:
  Finding check_call(const std::string& path, const Node& job) {
    const auto* uses = job.find("uses");
    if (uses == nullptr || !uses->text.starts_with("./")) return std::nullopt;
    const auto called_path = uses->text.substr(2);
    if (!is_workflow_file(called_path)) {
      return WorkflowError{path, uses->line, fmt::format("{} is not a YAML file in .github/workflows", uses->text)};
    }
    if (auto error = check(called_path)) return error;
    const auto called = files_.find(called_path);
    if (called == files_.end()) return std::nullopt;
    const auto& root = called->second.root;
    if (!root) return WorkflowError{path, uses->line, fmt::format("{} does not exist", uses->text)};
    return call_error(path, job, *uses, *root);
  }

  const FileReader& read_;
  std::map<std::string, LoadedWorkflow> files_;
};

}  // namespace

bool is_workflow_file(std::string_view path) {
  const auto parts = split(path, "/");
  return parts.size() == 3 && includes({".github", ".gitea", ".forgejo"}, parts[0]) && parts[1] == "workflows" &&
         (path.ends_with(".yml") || path.ends_with(".yaml"));
}

std::optional<WorkflowError> find_workflow_error(const std::string& path, const FileReader& read) {
  return is_workflow_file(path) ? WorkflowChecker(read).check(path) : std::nullopt;
}

std::optional<WorkflowError> find_syntax_error(const std::string& path, const FileReader& read) {
  return load_workflow(path, read).error;
}

}  // namespace mergebot::reports
