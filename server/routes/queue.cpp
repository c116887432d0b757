#include <nlohmann/json.hpp>

#include "engine/features/queue/view.hpp"
#include "policy/names.hpp"
#include "server/routes/routes.hpp"
#include "store/repos.hpp"

namespace mergebot::server {
namespace {

Json queue_text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json describe_lanes(const queue::Lanes& lanes) { return lanes.all ? Json() : Json(lanes.names); }

Json describe_queue(const engine::QueueView& view) {
  Json entries = Json::array();
  for (const auto& entry : view.entries) {
    entries.push_back({{"position", entry.position},
                       {"pull", entry.pull},
                       {"pulls", entry.pulls},
                       {"head", entry.head},
                       {"requester", entry.requester},
                       {"priority", name_of(entry.priority)},
                       {"lanes", describe_lanes(entry.lanes)},
                       {"state", entry.state},
                       {"held", queue_text_or_null(entry.held)},
                       {"joined_at", format_time(entry.joined_at)},
                       {"expected_at", entry.expected_at ? Json(format_time(*entry.expected_at)) : Json()}});
  }
  Json candidates = Json::array();
  for (const auto& candidate : view.candidates) {
    candidates.push_back({{"commit", candidate.commit},
                          {"branch", queue_text_or_null(candidate.branch)},
                          {"pulls", candidate.pulls},
                          {"lanes", describe_lanes(candidate.lanes)},
                          {"result", queue::name_of(candidate.result)},
                          {"failure", queue_text_or_null(candidate.failure)},
                          {"rerun", candidate.rerun},
                          {"started_at", format_time(candidate.started_at)}});
  }
  return {{"branch", view.branch},
          {"tip", queue_text_or_null(view.tip)},
          {"failure_rate", view.failure_rate},
          {"run_seconds", std::chrono::round<std::chrono::seconds>(view.run_time).count()},
          {"entries", std::move(entries)},
          {"candidates", std::move(candidates)}};
}

http::Response get_queues(const Backend& backend, const Call& call) {
  const std::string repository = call.path.at("owner") + "/" + call.path.at("name");
  policy::check_repository_name(repository);
  Json queues = Json::array();
  backend.store.read([&](store::Db& db) {
    const auto repo = store::repo_named(db, repository);
    if (!repo) return;
    for (const auto& view : engine::view_queues(db, repo->id)) queues.push_back(describe_queue(view));
  });
  return json_response({{"queues", std::move(queues)}});
}

}  // namespace

void add_queue_route(Routes& routes, const Backend& backend) {
  routes.push_back(
      {"GET", "/api/v1/repos/{owner}/{name}/queue", on(backend.pools.database, std::bind_front(get_queues, backend))});
}

}  // namespace mergebot::server
