#include "core/checks/check_names.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "base/wildcard.hpp"

namespace mergebot {
namespace {

constexpr std::string_view between_name_parts = " / ";

bool reported_by(const Check& check, std::string_view source) {
  constexpr std::string_view app_prefix = "app:";
  if (source.starts_with(app_prefix)) return equals_ignoring_case(check.app, source.substr(app_prefix.size()));
  if (source.starts_with('@')) return equals_ignoring_case(check.reporter, source.substr(1));
  return check.workflow_path == source;
}

using CheckTest = std::function<bool(const Check&)>;

/// A workflow that runs only for PRs reports nothing on the base, but its file there is as good a witness.
Strings sources_on_base(const BaseChecks& base, const CheckTest& is_named) {
  std::set<std::string> sources;
  for (const auto& check : base.reported) {
    if (is_named(check) && !awaits_its_run(check)) sources.insert(source_of(check));
  }
  if (sources.empty() || !base.workflows) return {sources.begin(), sources.end()};
  for (const auto& [path, file] : *base.workflows) {
    for (const auto& job : file.jobs) {
      const auto& name = job.name.empty() ? job.id : job.name;
      if (is_named({.name = join({file.name, name}, between_name_parts), .job = name})) sources.insert(path);
    }
  }
  return {sources.begin(), sources.end()};
}

/// Adds the unfinished runs that may yet bring more of what is selected.
void add_growing_runs(CheckSelection& selection, const std::vector<Check>& checks,
                      const std::vector<const Check*>& named, const std::string& name) {
  // "pull / linux" has not passed with "pull / linux / build": its tests exist only once the build is done.
  const auto as_group = name + std::string(between_name_parts);
  for (const auto& run : checks) {
    if (run.kind != CheckKind::workflow || run.outcome != Outcome::pending) continue;
    if (std::ranges::count(selection.checks, &run) > 0) continue;
    bool has_some = false;
    bool may_have_more = false;
    bool of_its_workflow = false;
    for (const auto* job : named) {
      if (job->kind != CheckKind::job || job->workflow_path != run.workflow_path) continue;
      of_its_workflow = true;
      has_some = has_some || job->run_id == run.run_id;
      may_have_more = may_have_more || contains(job->name, as_group);
    }
    if (of_its_workflow && (may_have_more || !has_some)) selection.checks.push_back(&run);
  }
}

CheckSelection select_by(const std::string& name, const CheckTest& is_selected, const CheckTest& is_named,
                         const std::vector<Check>& checks, const CheckSources& sources, const BaseChecks& base) {
  CheckSelection selection{.sources =
                               sources.contains(name) ? Strings{sources.at(name)} : sources_on_base(base, is_named)};
  std::vector<const Check*> named;
  for (const auto& check : checks) {
    if (!is_selected(check)) continue;
    selection.checks.push_back(&check);
    if (!is_named(check)) continue;
    named.push_back(&check);
    const auto is_its_source = [&](const std::string& source) { return reported_by(check, source); };
    if (!selection.sources.empty() && std::ranges::none_of(selection.sources, is_its_source)) continue;
    selection.missing = false;
    selection.ran = selection.ran || check.outcome != Outcome::skipped;
  }
  add_growing_runs(selection, checks, named, name);
  return selection;
}

}  // namespace

bool selects_check(std::string_view name, std::string_view check_name) {
  return !name.empty() && contains(check_name, name);
}

bool any_selects(const Strings& names, std::string_view check_name) {
  return std::ranges::any_of(names, [&](const std::string& name) { return selects_check(name, check_name); });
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

std::string source_of(const Check& check) {
  if (!check.workflow_path.empty()) return check.workflow_path;
  return check.app.empty() ? "@" + check.reporter : "app:" + check.app;
}

CheckSelection select_checks(const std::string& name, const std::vector<Check>& checks, const CheckSources& sources,
                             const BaseChecks& base) {
  return select_by(
      name, [&](const Check& check) { return selects_check(name, check.name); },
      [&](const Check& check) { return names_check(name, check.name); }, checks, sources, base);
}

CheckSelection select_checks(const RequiredCheck& required, const std::vector<Check>& checks,
                             const CheckSources& sources, const BaseChecks& base) {
  const auto fits = [&](const std::string& name) {
    return required.pattern ? matches_wildcard(required.name, name) : equals_ignoring_case(required.name, name);
  };
  const auto is_required = [&](const Check& check) {
    return check.kind != CheckKind::workflow && (fits(check.name) || (!check.job.empty() && fits(check.job)));
  };
  // What a pattern finds on the base is no more its source than what it finds here.
  if (required.pattern) return select_by(required.name, is_required, is_required, checks, sources, {});
  return select_by(required.name, is_required, is_required, checks, sources, base);
}

Outcome required_outcome(const Strings& names, const std::vector<Check>& checks, const CheckSources& sources,
                         const BaseChecks& base) {
  bool unfinished = !names.empty() && std::ranges::any_of(checks, awaits_its_run);
  bool untested = false;
  for (const auto& name : names) {
    const auto selection = select_checks(name, checks, sources, base);
    unfinished = unfinished || selection.missing;
    untested = untested || !selection.ran;
    for (const auto* check : selection.checks) {
      if (failed(*check)) return Outcome::failure;
      unfinished = unfinished || !passed(*check);
      untested = untested || !check->kept_back_by.empty();
    }
  }
  if (unfinished) return Outcome::pending;
  return untested ? Outcome::skipped : Outcome::success;
}

}  // namespace mergebot
