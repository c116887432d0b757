#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "sandbox/events.hpp"
#include "sandbox/routes.hpp"

namespace mergebot::sandbox {
namespace {

http::Response redirect_to_storage(Site& site, std::string content) {
  const std::string path = fmt::format("/blobs/{}", site.next_id());
  site.downloads[path] = {std::move(content), site.now() + std::chrono::minutes(1)};
  return {302, {{"Location", site.storage_url + path}}};
}

http::Response list_runs(Call& call) {
  std::vector<Json> items;
  for (const auto& [id, stored] : call.state().runs) {
    const WorkflowRun& run = stored.run;
    if (!stored.indexed && !(call.option("head_sha") + call.option("status")).empty()) continue;
    if (call.option("head_sha", run.head) == run.head && call.option("branch", run.branch) == run.branch &&
        call.option("event", run.event) == run.event &&
        (call.option("status", "") != "completed" || run.outcome != Outcome::pending)) {
      items.push_back(run_json(stored));
    }
  }
  std::reverse(items.begin(), items.end());
  return call.page(items, "workflow_runs");
}

http::Response list_workflows(Call& call) {
  std::map<std::string, std::string> names;
  for (const auto& path : call.state().disabled_workflows) names[path] = path;
  for (const auto& [id, stored] : call.state().runs) names[stored.run.path] = stored.run.name;
  std::vector<Json> items;
  items.reserve(names.size());
  for (const auto& [path, name] : names) items.push_back(workflow_json(call.state(), path, name));
  return call.page(items, "workflows");
}

http::Response list_jobs(Call& call) {
  const WorkflowRun run = call.repo->run(call.id());
  std::vector<Json> items;
  for (const auto& [id, stored] : call.state().checks) {
    if (stored.run == run.id && (stored.attempt == run.attempt || call.option("filter") == "all")) {
      items.push_back(job_json(call.state(), stored));
    }
  }
  return call.page(items, "jobs");
}

http::Response rerun_jobs(Call& call) {
  call.repo->rerun_failed_jobs(call.id());
  return answer(Json::object(), 201);
}

http::Response cancel_run(Call& call) {
  if (call.repo->run(call.id()).outcome != Outcome::pending) throw Rejected(409, "The run has ended already");
  call.repo->finish_run(call.id(), Outcome::cancelled);
  return answer(Json::object(), 202);
}

http::Response download_log(Call& call) {
  const StoredCheck& job = found_in(call.state().checks, call.id());
  if (job.log.empty()) throw Rejected(404, "Not Found");
  const std::string stamp = replace_all(format_time(job.check.started_at), "Z", ".0000000Z");
  std::string log = "\xEF\xBB\xBF";
  for (const auto line : split_lines(job.log)) log += fmt::format("{} {}\n", stamp, line);
  return redirect_to_storage(call.site, log);
}

http::Response list_artifacts(Call& call) {
  std::vector<Json> items;
  for (const auto& [id, artifact] : call.state().artifacts) {
    if (artifact.run != call.id()) continue;
    items.push_back(
        {{"id", id}, {"name", artifact.name}, {"size_in_bytes", artifact.zip.size()}, {"expired", artifact.expired}});
  }
  return call.page(items, "artifacts");
}

http::Response download_zip(Call& call) {
  const StoredArtifact& artifact = found_in(call.state().artifacts, call.id());
  if (artifact.expired) throw Rejected(410, "Artifact has expired");
  return redirect_to_storage(call.site, artifact.zip);
}

http::Response list_check_runs(Call& call) {
  const auto& checks = call.state().checks;
  std::map<std::pair<std::int64_t, std::string>, std::int64_t> latest;  // by suite and name
  for (const auto& [id, stored] : checks) latest[{stored.check.suite_id, stored.check.name}] = id;
  std::vector<Json> items;
  for (const auto& [id, stored] : checks) {
    const CheckRun& check = stored.check;
    if (check.head != call.arguments[0] || call.option("check_name", check.name) != check.name) continue;
    if (latest[{check.suite_id, check.name}] == id || call.option("filter") == "all")
      items.push_back(check_json(stored));
  }
  std::reverse(items.begin(), items.end());
  return call.page(items, "check_runs");
}

http::Response list_annotations(Call& call) {
  std::vector<Json> items;
  for (const auto& message : found_in(call.state().checks, call.id()).annotations) {
    items.push_back({{"path", ".github"},
                     {"start_line", 1},
                     {"annotation_level", "failure"},
                     {"title", nullptr},
                     {"message", message}});
  }
  return call.page(items);
}

http::Response list_suites(Call& call) {
  std::vector<Json> items;
  for (const auto& suite : call.state().suites) {
    if (suite.head != call.arguments[0]) continue;
    items.push_back({{"id", suite.id},
                     {"head_sha", suite.head},
                     {"app", {{"slug", suite.app}}},
                     {"created_at", format_time(suite.created_at)}});
    for (const auto& [id, stored] : call.state().runs) {
      if (stored.run.suite_id != suite.id) continue;
      for (const char* field : {"status", "conclusion"}) items.back()[field] = run_json(stored).at(field);
    }
  }
  return call.page(items, "check_suites");
}

NewCheck requested_check(const Call& call) {
  if (!call.site.options.bot_is_app) throw Rejected(403, "You must authenticate via a GitHub App.");
  const Json output = call.body.value("output", Json::object());
  return {.head = call.field("head_sha"),
          .app = call.site.app.slug,
          .name = call.field("name"),
          .outcome = call.body.contains("conclusion") ? outcome_named(call.field("conclusion")) : Outcome::pending,
          .title = output.value("title", ""),
          .summary = output.value("summary", "")};
}

http::Response create_check_run(Call& call) {
  return answer(check_json(call.state().checks.at(call.repo->report_check(requested_check(call)))), 201);
}

http::Response update_check_run(Call& call) {
  const NewCheck wanted = requested_check(call);
  StoredCheck& stored = found_in(call.state().checks, call.id());
  if (stored.check.app != wanted.app) throw Rejected(403, "Invalid app_id: the check run belongs to another app");
  stored.check.outcome = wanted.outcome;
  stored.check.completed_at = wanted.outcome == Outcome::pending ? Instant() : call.site.now();
  stored.title = wanted.title;
  stored.summary = wanted.summary;
  announce_check(call.state(), stored);
  return answer(check_json(stored));
}

http::Response list_statuses(Call& call) {
  std::vector<Json> items;
  for (const auto& status : call.state().statuses) {
    if (status.head == call.arguments[0]) items.push_back(status_json(status));
  }
  std::reverse(items.begin(), items.end());
  return call.page(items);
}

http::Response create_status(Call& call) {
  const std::string description = call.field("description");
  if (std::count_if(description.begin(), description.end(), [](char byte) { return (byte & 0xC0) != 0x80; }) > 140) {
    throw Rejected(422, "description is too long (maximum is 140 characters)");
  }
  const Outcome outcome = call.field("state") == "error" ? Outcome::failure : outcome_named(call.field("state"));
  call.repo->set_status(call.arguments[0], call.field("context"), outcome, call.bot(), description);
  return answer(status_json(call.state().statuses.back()), 201);
}

}  // namespace

std::vector<Route> ci_routes() {
  return {
      {"GET", "actions/workflows", list_workflows},
      {"GET", "actions/runs", list_runs},
      {"GET", "actions/runs/*", [](Call& call) { return answer(run_json(found_in(call.state().runs, call.id()))); }},
      {"GET", "actions/runs/*/jobs", list_jobs},
      {"POST", "actions/runs/*/rerun-failed-jobs", rerun_jobs},
      {"POST", "actions/runs/*/cancel", cancel_run},
      {"GET", "actions/runs/*/artifacts", list_artifacts},
      {"GET", "actions/jobs/*/logs", download_log},
      {"GET", "actions/artifacts/*/zip", download_zip},
      {"GET", "commits/*/check-runs", list_check_runs},
      {"GET", "commits/*/check-suites", list_suites},
      {"GET", "commits/*/statuses", list_statuses},
      {"POST", "statuses/*", create_status},
      {"POST", "check-runs", create_check_run},
      {"GET", "check-runs/*", [](Call& call) { return answer(check_json(found_in(call.state().checks, call.id()))); }},
      {"PATCH", "check-runs/*", update_check_run},
      {"GET", "check-runs/*/annotations", list_annotations}};
}

}  // namespace mergebot::sandbox
