#include "core/checks/workflow_file.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <deque>

#include "base/wildcard.hpp"
#include "core/checks/checks.hpp"

namespace mergebot {
namespace {

/// In a filter `*` stops at `/` and `**` does not, while `?`, `+` and `[...]` mean what they do in a regex.
std::string filter_expression(std::string_view pattern) {
  std::string expression;
  while (!pattern.empty()) {
    std::size_t length = 1;
    if (pattern.starts_with("**/")) {
      length = 3;
      expression += "(?:.*/)?";
    } else if (pattern.starts_with("**")) {
      length = 2;
      expression += "(?:.*)";
    } else if (pattern.front() == '*') {
      expression += "(?:[^/]*)";
    } else if (pattern.front() == '?' || pattern.front() == '+') {
      expression += pattern.front();
    } else if (pattern.front() == '[' && contains(pattern, "]")) {
      length = pattern.find(']') + 1;
      expression += pattern.substr(0, length);
    } else {
      length = pattern.front() == '\\' && pattern.size() > 1 ? 2 : 1;
      expression += RE2::QuoteMeta({&pattern[length - 1], 1});
    }
    pattern.remove_prefix(length);
  }
  return expression;
}

/// The last pattern that matches decides, and one that starts with `!` says no.
class FilterPatterns {
 public:
  explicit FilterPatterns(const Strings& patterns) {
    RE2::Options options;
    options.set_encoding(RE2::Options::EncodingLatin1);
    options.set_log_errors(false);
    for (const std::string_view pattern : patterns) {
      negated_.push_back(pattern.starts_with('!'));
      compiled_.emplace_back(filter_expression(pattern.substr(negated_.back() ? 1 : 0)), options);
    }
  }

  [[nodiscard]] bool readable() const { return std::ranges::all_of(compiled_, &RE2::ok); }

  [[nodiscard]] bool match(const std::string& name) const {
    for (auto at = compiled_.size(); at-- > 0;) {
      if (RE2::FullMatch(name, compiled_[at])) return !negated_[at];
    }
    return false;
  }

 private:
  std::deque<RE2> compiled_;
  std::vector<bool> negated_;
};

/// How well a job's name fits a check's: 0 for not at all, and most if no expression had to stand for any of it.
std::size_t fit_of(const WorkflowJob& job, std::string_view shown) {
  static const RE2 expression(R"(\$\{\{.*?\}\})");
  const auto& written = job.name.empty() ? job.id : job.name;
  if (written == shown) return std::string::npos;
  auto pattern = written;
  RE2::GlobalReplace(&pattern, expression, "*");
  const bool fits = matches_wildcard(pattern, shown) || matches_wildcard(pattern, without_matrix(shown)) ||
                    matches_wildcard(pattern + " / *", shown) || matches_wildcard(pattern + " (*) / *", shown);
  return fits ? 1 + pattern.size() - static_cast<std::size_t>(std::ranges::count(pattern, '*')) : 0;
}

}  // namespace

bool WorkflowFilter::admits_any(const Strings& names) const {
  if (!given()) return true;
  const FilterPatterns patterns(only ? *only : *ignored);
  return patterns.readable() &&
         std::ranges::any_of(names, [&](const std::string& name) { return patterns.match(name) == only.has_value(); });
}

bool WorkflowTrigger::fires_on(std::string_view type) const {
  return types.empty() ? type == "opened" || type == "synchronize" || type == "reopened" : includes(types, type);
}

const WorkflowTrigger* WorkflowFile::trigger(std::string_view event) const {
  const auto found = std::ranges::find(triggers, event, &WorkflowTrigger::event);
  return found == triggers.end() ? nullptr : &*found;
}

const WorkflowJob* WorkflowFile::job_behind(std::string_view shown_name) const {
  const WorkflowJob* best = nullptr;
  std::size_t best_fit = 0;
  for (const auto& job : jobs) {
    const auto fit = fit_of(job, shown_name);
    if (fit >= best_fit) best = fit > best_fit ? &job : nullptr;
    best_fit = std::max(best_fit, fit);
  }
  return best;
}

std::vector<const WorkflowJob*> WorkflowFile::with_needs(const WorkflowJob& job) const {
  std::vector<const WorkflowJob*> found{&job};
  for (std::size_t next = 0; next < found.size(); ++next) {
    for (const auto& other : jobs) {
      if (includes_ignoring_case(found[next]->needs, other.id) && std::ranges::count(found, &other) == 0) {
        found.push_back(&other);
      }
    }
  }
  return found;
}

bool WorkflowFile::may_skip(const WorkflowJob& job) const {
  return std::ranges::any_of(with_needs(job),
                             [](const WorkflowJob* each) { return !each->condition.empty() || !each->calls.empty(); });
}

}  // namespace mergebot
