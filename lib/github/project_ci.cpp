#include <fmt/core.h>

#include <memory>

#include "github/bodies.hpp"
#include "github/project.hpp"
#include "github/readers.hpp"

namespace mergebot::github {
namespace {

void append_as_lines(std::string& output, json::Value text) {
  const auto lines = text.string_or("");
  if (trim(lines).empty()) return;
  output += lines;
  if (!lines.ends_with('\n')) output += '\n';
}

}  // namespace

bool Project::job_log(std::int64_t job, const forge::Sink& sink) {
  return download(fmt::format("{}/actions/jobs/{}/logs", root_, job), sink);
}

std::string Project::check_output(std::int64_t check_run) {
  const auto path = fmt::format("{}/check-runs/{}", root_, check_run);
  const auto check = get(path).document();
  const auto output = check["output"];
  std::string text;
  if (output["annotations_count"].integer_or(1) > 0) {
    for_each({.path = path + "/annotations", .must_settle = false}, [&](json::Value annotation) {
      if (annotation["annotation_level"].string_or("") != "failure") return;
      append_as_lines(text, annotation["title"]);
      // The same complaint about another file is another failure. Actions says ".github" when it means no file.
      const auto file = annotation["path"].string_or(".github");
      if (file != ".github" && !trim(annotation["message"].string_or("")).empty()) text += file + ": ";
      append_as_lines(text, annotation["message"]);
    });
  }
  for (const auto* field : {"title", "summary", "text"}) append_as_lines(text, output[field]);
  return text;
}

std::vector<forge::Artifact> Project::artifacts(std::int64_t run) {
  return list({.path = fmt::format("{}/actions/runs/{}/artifacts", root_, run), .key = "artifacts"}, read_artifact);
}

void Project::rerun_failed_jobs(std::int64_t run) {
  send({.method = "POST",
        .target = fmt::format("{}/actions/runs/{}/rerun-failed-jobs", root_, run),
        .repeatable = false})
      .require_ok();
}

void Project::cancel_run(std::int64_t run) {
  const auto answer = send({.method = "POST", .target = fmt::format("{}/actions/runs/{}/cancel", root_, run)});
  if (answer.status != 409 && answer.status != 404) answer.require_ok();
}

void Project::publish_check(const forge::OwnCheck& check) {
  if (connection_.is_app()) return publish_check_run(check);
  publish_status(check);
}

/// A check run in progress is updated. One that has finished cannot start again, so a new one supersedes it.
void Project::publish_check_run(const forge::OwnCheck& check) {
  auto& unfinished = connection_.unfinished_checks();
  const auto key = root_ + " " + check.head;
  const auto id = unfinished.find(key);
  // Beforehand, because the update can take effect even if its answer is lost.
  if (check.outcome != Outcome::pending) unfinished.forget(key);
  if (id) {
    const auto answer = send({.method = "PATCH",
                              .target = fmt::format("{}/check-runs/{}", root_, *id),
                              .body = bodies::check_run_update(check)});
    if (answer.ok()) return;
    unfinished.forget(key);
  }
  const auto created = send({.method = "POST",
                             .target = root_ + "/check-runs",
                             .body = bodies::new_check_run(check),
                             .repeatable = false})
                           .document();
  if (check.outcome == Outcome::pending) unfinished.keep(key, std::make_shared<std::int64_t>(created["id"].integer()));
}

}  // namespace mergebot::github
