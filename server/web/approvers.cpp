#include <fmt/core.h>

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

/// A path may be meant as a folder, which `docs/**` covers though it does not match `docs`.
bool covers_folder(const PathPatterns& patterns, const std::string& path) {
  const auto name = path.substr(path.rfind('/') + 1);
  return !contains(name.substr(std::min<std::size_t>(name.size(), 1)), ".") &&
         patterns.covers(path + (name.empty() ? "any" : "/any"));
}

}  // namespace

Value describe_approvers(const Rules& rules, Coverage coverage, const std::string& paths) {
  Strings files;
  for (std::string_view line : split_lines(paths)) {
    line = trim(line);
    for (const std::string_view start : {"./", "/"}) {
      if (line.starts_with(start)) line.remove_prefix(start.size());
    }
    if (!line.empty()) files.emplace_back(line);
  }
  if (files.empty()) return false;
  if (files.size() > most_paths_asked_about) {
    throw HttpError(400, fmt::format("Ask about at most {} paths at a time.", most_paths_asked_about));
  }
  List covering;
  for (const Rule& rule : rules) {
    const PathPatterns patterns(rule.patterns);
    auto covered = files;
    std::erase_if(covered,
                  [&](const std::string& path) { return !patterns.covers(path) && !covers_folder(patterns, path); });
    if (covered.size() < (coverage == Coverage::per_path ? 1 : files.size())) continue;
    auto who = approvals_in_words(rule);
    if (!rule.authors.empty()) who += fmt::format(" (only for PRs by {})", join(rule.authors, ", "));
    if (covered.size() < files.size()) who += fmt::format(" (only for {})", join(covered, ", "));
    covering.emplace_back(Object{{"name", rule.name}, {"who", who}, {"checks", join(rule.mandatory_checks, ", ")}});
  }
  return Object{{"rules", std::move(covering)}};
}

}  // namespace mergebot::server::web
