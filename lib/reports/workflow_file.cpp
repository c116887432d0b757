#include "reports/workflow_file.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/errors.hpp"
#include "reports/workflow_nodes.hpp"

namespace mergebot::reports {
namespace {

std::string text_at(const Node& map, std::string_view key) {
  const auto* node = map.find(key);
  return node == nullptr ? "" : std::string(trim(node->text));
}

std::optional<Strings> texts_at(const Node& map, std::string_view key) {
  const auto* node = map.find(key);
  if (node == nullptr || node->is_null()) return std::nullopt;
  return mapped(members_of(node), [](const auto& member) { return member.text; });
}

WorkflowFilter filter_at(const Node& event, const std::string& key) {
  return {texts_at(event, key), texts_at(event, key + "-ignore")};
}

bool asks_about_draft(const Node& node) {
  static const RE2 draft(R"((?i)(\.|\[')(is)?draft\b)");
  return RE2::PartialMatch(node.text, draft) || std::ranges::any_of(node.children, asks_about_draft);
}

WorkflowTrigger trigger_of(const Node& on, const Node& event) {
  return {.event = on.kind == Kind::map ? event.key : event.text,
          .types = texts_at(event, "types").value_or(Strings()),
          .branches = filter_at(event, "branches"),
          .tags = filter_at(event, "tags"),
          .paths = filter_at(event, "paths")};
}

WorkflowJob job_of(const Node& job, bool env_reads_draft) {
  const auto uses = text_at(job, "uses");
  return {.id = job.key,
          .name = text_at(job, "name"),
          .needs = texts_at(job, "needs").value_or(Strings()),
          .condition = text_at(job, "if"),
          .calls = uses.starts_with("./") ? uses.substr(2) : "",
          .reads_draft = env_reads_draft || asks_about_draft(job)};
}

}  // namespace

std::optional<WorkflowFile> read_workflow(const std::string& path, std::string_view text) {
  Node root;
  try {
    root = config::yaml::parse(text);
  } catch (const InputError&) {
    return std::nullopt;
  }
  const auto* jobs = root.find("jobs");
  if (jobs == nullptr || jobs->children.empty()) return std::nullopt;

  WorkflowFile file{.path = path, .name = text_at(root, "name")};
  const auto* on = root.find("on");
  for (const auto& event : members_of(on)) file.triggers.push_back(trigger_of(*on, event));
  const auto* env = root.find("env");
  const bool env_reads_draft = env != nullptr && asks_about_draft(*env);
  file.jobs.reserve(jobs->children.size());
  for (const auto& job : jobs->children) file.jobs.push_back(job_of(job, env_reads_draft));
  return file;
}

}  // namespace mergebot::reports
