#include "core/checks/job_conditions.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

namespace mergebot {
namespace {

constexpr std::size_t longest_condition = 4000;
constexpr int deepest_condition = 50;

/// A value of an expression in lower case, as Actions compares them: "" is false, and nothing is unknown.
using ConditionValue = std::optional<std::string>;

ConditionValue truth(bool value) { return value ? "true" : ""; }

/// Evaluates as much of an expression of Actions as the trigger decides.
class ConditionReader {
 public:
  ConditionReader(std::string_view condition, const PullTrigger& trigger) : trigger_(trigger) {
    static const RE2 token(R"(\s*('(?:[^']|'')*'|[\w.*-]+|[=!<>]=|&&|\|\||\S))");
    const auto text = lower(replace_all(replace_all(condition, "${{", "("), "}}", ")"));
    re2::StringPiece rest(text);
    for (std::string each; RE2::Consume(&rest, token, &each);) tokens_.push_back(each);
  }

  ConditionValue read() {
    const auto value = either();
    return readable_ && next_ == tokens_.size() ? value : std::nullopt;
  }

 private:
  bool take(std::string_view token) {
    if (next_ == tokens_.size() || tokens_[next_] != token) return false;
    ++next_;
    return true;
  }

  ConditionValue either() {
    auto value = both();
    while (take("||")) {
      const auto right = both();
      if (value == "" || (!value && right == "true")) value = right;
    }
    return value;
  }

  ConditionValue both() {
    auto value = comparison();
    while (take("&&")) {
      const auto right = comparison();
      if ((right && right->empty()) || !value.value_or("").empty()) value = right;
    }
    return value;
  }

  ConditionValue comparison() {
    auto left = operand();
    for (const std::string_view sign : {"==", "!=", "<", "<=", ">", ">="}) {
      if (!take(sign)) continue;
      const auto right = operand();
      if (!left || !right || (sign != "==" && sign != "!=")) return std::nullopt;
      return truth((left == right) == (sign == "=="));
    }
    return left;
  }

  ConditionValue operand() {
    readable_ = readable_ && next_ < tokens_.size() && depth_ < deepest_condition;
    if (!readable_) return std::nullopt;
    ++depth_;
    auto value = operand_starting(tokens_[next_++]);
    --depth_;
    return value;
  }

  ConditionValue operand_starting(const std::string& token) {
    if (token == "!") {
      const auto value = operand();
      return value ? truth(value->empty()) : std::nullopt;
    }
    if (token == "(") {
      auto value = either();
      readable_ = take(")") && readable_;
      return value;
    }
    if (token.size() > 1 && token.starts_with('\'')) return token.substr(1, token.size() - 2);
    return take("(") ? call(token) : variable(token);
  }

  ConditionValue call(const std::string& function) {
    std::vector<ConditionValue> values;
    while (readable_ && !take(")")) {
      values.push_back(either());
      take(",");
    }
    if (values.empty() || !values.front() || !values.back()) return std::nullopt;
    const auto& text = *values.front();
    const auto& part = *values.back();
    if (function == "fromjson") return text.starts_with('[') ? values.front() : std::nullopt;
    if (function == "startswith") return truth(text.starts_with(part));
    if (function == "endswith") return truth(text.ends_with(part));
    if (function == "contains") return truth(contains(text, text.starts_with('[') ? '"' + part + '"' : part));
    return std::nullopt;
  }

  [[nodiscard]] ConditionValue variable(const std::string& path) const {
    if (path == "true") return path;
    if (path == "false" || path == "null") return "";
    const auto name = path.starts_with("gitea.") ? "github" + path.substr(path.find('.')) : path;
    if (name == "github.event_name") return trigger_.event;
    if (name == "github.event.action" && !trigger_.action.empty()) return trigger_.action;
    if (name == "github.ref_type") return "branch";
    if (name == "github.event.schedule" || name.starts_with("github.event.inputs.")) return "";
    if (trigger_.event == "pull_request") {
      if (name == "github.ref") return "refs/pull/1/merge";
      if (name == "github.ref_name") return "1/merge";
      if (name == "github.event.pull_request") return "true";
    } else if (trigger_.event == "push" && !trigger_.head_branch.empty()) {
      if (name == "github.ref") return "refs/heads/" + lower(trigger_.head_branch);
      if (name == "github.ref_name") return lower(trigger_.head_branch);
    }
    return std::nullopt;
  }

  const PullTrigger& trigger_;
  Strings tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  bool readable_ = true;
};

bool is_kept_from_running(const WorkflowFile& file, const WorkflowJob& job, const PullTrigger& trigger,
                          std::set<std::string>& visited) {
  if (!visited.insert(job.id).second) return false;
  if (is_never_true(job.condition, trigger)) return true;
  static const RE2 outlives_a_skip(R"((?i)\b(?:always|cancelled|failure)\(\))");
  if (RE2::PartialMatch(job.condition, outlives_a_skip)) return false;
  return std::ranges::any_of(file.jobs, [&](const WorkflowJob& other) {
    return includes_ignoring_case(job.needs, other.id) && is_kept_from_running(file, other, trigger, visited);
  });
}

}  // namespace

std::optional<bool> truth_of(std::string_view condition, const PullTrigger& trigger) {
  if (condition.empty()) return true;
  const auto value = condition.size() <= longest_condition ? ConditionReader(condition, trigger).read() : std::nullopt;
  return value ? std::optional(!value->empty()) : std::nullopt;
}

bool is_never_true(std::string_view condition, const PullTrigger& trigger) {
  return truth_of(condition, trigger) == false;
}

bool never_runs(const WorkflowFiles& files, const std::string& path, std::string_view job_name,
                const PullTrigger& trigger) {
  const auto file = files.find(path);
  const auto* job = file == files.end() ? nullptr : file->second.job_behind(job_name);
  if (job == nullptr) return false;
  std::set<std::string> visited;
  if (is_kept_from_running(file->second, *job, trigger, visited)) return true;
  const auto inner = job_name.find(" / ");
  return !job->calls.empty() && inner != std::string_view::npos &&
         never_runs(files, job->calls, job_name.substr(inner + 3), trigger);
}

}  // namespace mergebot
