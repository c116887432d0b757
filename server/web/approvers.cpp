#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "core/rules/approvals.hpp"
#include "core/rules/path_patterns.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"

namespace mergebot::server::web {
namespace {

constexpr std::size_t most_paths_asked_about = 200;

std::string approver_in_words(const std::string& entry) {
  const ApproverKind kind = approver_kind(entry);
  if (kind == ApproverKind::role)
    return fmt::format("anybody with the role {} or above", entry.substr(entry.find(':') + 1));
  return kind == ApproverKind::team ? "the team " + entry : entry;
}

std::string approvals_in_words(const Rule& rule) {
  if (rule.min_approvals < 1 && !rule.authors.empty()) return "No review";
  if (rule.approved_by.empty() || rule.min_approvals < 1)
    return "No review, if somebody with write access asks to merge";
  Strings who;
  for (const auto& entry : rule.approved_by) who.push_back(approver_in_words(entry));
  return counted(rule.min_approvals, "approval") + " from: " + join(who, ", ");
}

/// A path may be meant as a folder, which `docs/**` covers though it does not match `docs`. This is then a path in it.
std::string inside_folder(const std::string& path) {
  const auto name = path.substr(path.rfind('/') + 1);
  if (contains(name.substr(std::min<std::size_t>(name.size(), 1)), ".")) return path;
  return path + (name.empty() ? "…" : "/…");
}

Strings paths_asked_about(const std::string& lines) {
  Strings paths;
  for (std::string_view line : split_lines(lines)) {
    line = trim(line);
    for (const std::string_view start : {"./", "/"}) {
      if (line.starts_with(start)) line.remove_prefix(start.size());
    }
    if (!line.empty()) paths.emplace_back(line);
  }
  if (paths.size() > most_paths_asked_about) {
    throw HttpError(400, fmt::format("Ask about at most {} paths at a time.", most_paths_asked_about));
  }
  return paths;
}

Object describe_covering_rules(const Rules& rules, Coverage coverage, const Strings& paths) {
  List covering;
  auto uncovered = paths;
  for (const Rule& rule : rules) {
    const PathPatterns patterns(rule.patterns);
    const auto covers = [&](const std::string& path) {
      return patterns.covers(path) || patterns.covers(inside_folder(path));
    };
    auto covered = paths;
    std::erase_if(covered, std::not_fn(covers));
    if (covered.size() < (coverage == Coverage::per_path ? 1 : paths.size())) continue;
    std::erase_if(uncovered, covers);
    auto who = approvals_in_words(rule);
    if (!rule.authors.empty()) who += fmt::format(" (only for PRs by {})", join(rule.authors, ", "));
    if (covered.size() < paths.size()) who += fmt::format(" (only for {})", join(covered, ", "));
    covering.emplace_back(Object{{"name", rule.name}, {"who", who}, {"checks", join(rule.mandatory_checks, ", ")}});
  }
  if (covering.empty()) uncovered.clear();
  return {{"rules", std::move(covering)}, {"uncovered", join(uncovered, ", ")}};
}

Object describe_owned_paths(const OwnedPaths& group) {
  auto paths = group.paths;
  // What is in a folder is worth a mention only if its owners are others.
  for (const auto& path : group.paths) {
    if (const auto inside = inside_folder(path); inside != path) std::erase(paths, inside);
  }
  return {{"paths", join(paths, ", ")}, {"who", join(group.owners, ", ")}};
}

Object describe_code_owners(const RepoVisit& at, const Strings& paths) {
  if (!may_wait(at.visit.viewer, at.visit.call.request))
    return {{"remark", "Each path also needs one of its CODEOWNERS. Sign in to look them up."}};
  auto asked = paths;
  for (const auto& path : paths) {
    if (auto inside = inside_folder(path); !includes(asked, inside)) asked.push_back(std::move(inside));
  }
  Ownership ownership;
  try {
    ownership = at.pages.backend.engine.code_owners(at.repo.id, asked);
  } catch (const std::runtime_error&) {
    return {{"remark", "Each path also needs one of its CODEOWNERS, which cannot be read just now."}};
  }
  if (!ownership.error.empty())
    return {{"remark", fmt::format("Nothing can land while {} cannot be used: {}", ownership.file, ownership.error)}};
  if (ownership.groups.empty()) return {{"remark", "None of these paths has CODEOWNERS."}};
  return {{"file", ownership.file}, {"groups", list_of(ownership.groups, describe_owned_paths)}};
}

}  // namespace

Value describe_approvers(const RepoVisit& at, const Rules& rules, const MergeSettings& settings,
                         const std::string& paths) {
  const auto asked = paths_asked_about(paths);
  if (asked.empty()) return false;
  auto answer = describe_covering_rules(rules, settings.coverage, asked);
  answer.push_back({"owners", settings.code_owners ? Value(describe_code_owners(at, asked)) : Value(false)});
  return answer;
}

}  // namespace mergebot::server::web
