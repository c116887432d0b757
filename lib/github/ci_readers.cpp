#include "github/ci_readers.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <utility>

#include "github/readers.hpp"

namespace mergebot::github {
namespace {

constexpr std::array<std::pair<std::string_view, Outcome>, 8> conclusions{{
    {"success", Outcome::success},
    {"neutral", Outcome::neutral},
    {"skipped", Outcome::skipped},
    {"cancelled", Outcome::cancelled},
    {"timed_out", Outcome::timed_out},
    {"action_required", Outcome::action_required},
    {"startup_failure", Outcome::startup_failure},
    {"stale", Outcome::stale},
}};

constexpr std::int64_t most_attempts = 1'000'000;

/// Code scanning's default setup is under "dynamic/" too, and it does judge the code.
bool is_run_of_an_agent(std::string_view path) {
  return path.starts_with("dynamic/agents/") || path.starts_with("dynamic/copilot");
}

}  // namespace

std::int64_t run_in_address(std::string_view url) {
  constexpr std::string_view before = "/actions/runs/";
  const auto at = url.rfind(before);
  std::int64_t id = 0;
  if (at != std::string_view::npos) std::from_chars(url.data() + at + before.size(), url.data() + url.size(), id);
  return id;
}

Outcome read_outcome(json::Value run) {
  const auto conclusion = run["conclusion"].string_or("");
  // A job that has ended can stay "in_progress".
  const bool ended = run["status"].string_or("") == "completed" ||
                     (run["status"].string_or("") == "in_progress" && !run["completed_at"].is_null());
  if (!ended || conclusion.empty()) return Outcome::pending;
  for (const auto& [name, outcome] : conclusions) {
    if (name == conclusion) return outcome;
  }
  return Outcome::failure;
}

bool hides_its_workflows_name(json::Value run) {
  return !run["name"].is_null() && run["name"].string() == run["display_title"].string_or("");
}

WorkflowRun read_workflow_run(json::Value run, const std::string& workflow_name) {
  const auto path = run["path"].string_or("");
  const bool titled = hides_its_workflows_name(run);
  const auto name = titled ? workflow_name : run["name"].string_or("");
  return {.id = run["id"].integer(),
          .suite_id = run["check_suite_id"].integer_or(0),
          .name = name.empty() ? path : name,
          .path = path,
          .event = is_run_of_an_agent(path) ? std::string(agent_event) : run["event"].string_or(""),
          .branch = run["head_branch"].string_or(""),
          .head = read_sha(run["head_sha"]),
          .attempt = static_cast<int>(std::clamp<std::int64_t>(run["run_attempt"].integer_or(1), 1, most_attempts)),
          .outcome = read_outcome(run),
          .url = run["html_url"].string_or(""),
          .created_at = run["created_at"].time(),
          .updated_at = run["updated_at"].time(),
          .started_at = run["run_started_at"].time_or({}),
          .title = titled ? "" : run["display_title"].string_or("")};
}

CheckRun read_check_run(json::Value check) {
  const auto outcome = read_outcome(check);
  const auto app = check["app"]["slug"].string_or("");
  return {.id = check["id"].integer(),
          .suite_id = app == actions_app ? check["check_suite"]["id"].integer_or(0) : 0,
          .name = check["name"].string(),
          .app = app,
          .head = read_sha(check["head_sha"]),
          .outcome = outcome,
          .url = check["html_url"].string_or(check["details_url"].string_or("")),
          .started_at = check["started_at"].time_or({}),
          .completed_at = outcome == Outcome::pending ? Instant() : check["completed_at"].time_or({}),
          .queued = outcome == Outcome::pending && check["status"].string_or("") != "in_progress"};
}

}  // namespace mergebot::github
