#include "core/checks/check_names.hpp"

#include <algorithm>
#include <cstdint>
#include <set>

namespace mergebot {
namespace {

constexpr std::string_view between_name_parts = " / ";

bool reported_by(const Check& check, std::string_view source) {
  constexpr std::string_view app_prefix = "app:";
  if (source.starts_with(app_prefix)) return equals_ignoring_case(check.app, source.substr(app_prefix.size()));
  return check.workflow_path == source;
}

}  // namespace

std::string_view without_matrix(std::string_view check_name) {
  const bool cut_short = check_name.ends_with("...");  // as GitHub does to long names, closing bracket and all
  if (!cut_short && !check_name.ends_with(')')) return check_name;
  std::size_t opening = 0;
  int depth = 0;
  for (std::size_t i = 0; i < check_name.size(); ++i) {
    if (check_name[i] == '(' && depth++ == 0) opening = i;
    if (check_name[i] == ')' && depth > 0) --depth;
  }
  const bool has_matrix = opening > 0 && check_name[opening - 1] == ' ' && (!cut_short || depth > 0);
  return has_matrix ? check_name.substr(0, opening - 1) : check_name;
}

bool selects_check(std::string_view name, std::string_view check_name) {
  return !name.empty() && contains(check_name, name);
}

bool names_check(std::string_view name, std::string_view check_name) {
  if (!selects_check(name, check_name)) return false;
  const auto matrix_at = without_matrix(check_name).size();
  for (auto at = check_name.find(name); at < matrix_at; at = check_name.find(name, at + 1)) {
    const auto end = at + name.size();
    const bool starts_a_part = at == 0 || check_name.substr(0, at).ends_with(between_name_parts);
    const bool ends_a_part = end == check_name.size() || end == matrix_at ||
                             (end < matrix_at && check_name.substr(end).starts_with(between_name_parts));
    if (starts_a_part && ends_a_part) return true;
  }
  return false;
}

CheckSelection select_checks(const std::string& name, const std::vector<Check>& checks, const CheckSources& sources) {
  const auto source = sources.find(name);
  const auto as_group = name + std::string(between_name_parts);
  CheckSelection selection;
  std::set<std::int64_t> growing_runs;
  for (const auto& check : checks) {
    if (!selects_check(name, check.name)) continue;
    selection.checks.push_back(&check);
    if (!names_check(name, check.name)) continue;
    if (source == sources.end() || reported_by(check, source->second)) selection.missing = false;
    if (check.kind == CheckKind::job && contains(check.name, as_group)) growing_runs.insert(check.run_id);
  }
  // "pull / linux" has not passed with "pull / linux / build": its tests exist only once the build is done.
  for (const auto& check : checks) {
    if (check.kind == CheckKind::workflow && check.outcome == Outcome::pending && growing_runs.contains(check.run_id) &&
        !selects_check(name, check.name)) {
      selection.checks.push_back(&check);
    }
  }
  return selection;
}

Outcome required_outcome(const Strings& names, const std::vector<Check>& checks, const CheckSources& sources) {
  bool unfinished = !names.empty() && std::ranges::any_of(checks, awaits_its_run);
  for (const auto& name : names) {
    const auto selection = select_checks(name, checks, sources);
    unfinished = unfinished || selection.missing;
    for (const auto* check : selection.checks) {
      if (failed(*check)) return Outcome::failure;
      unfinished = unfinished || !passed(*check);
    }
  }
  return unfinished ? Outcome::pending : Outcome::success;
}

}  // namespace mergebot
