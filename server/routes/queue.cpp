#include <nlohmann/json.hpp>

#include "engine/features/queue/view.hpp"
#include "server/routes/routes.hpp"
#include "store/repos.hpp"

namespace mergebot::server {
namespace {

Json describe_lanes(const queue::Lanes& lanes) { return lanes.all ? Json() : Json(lanes.names); }

Json describe_queue_entry(const engine::QueueEntryView& entry) {
  return {{"position", entry.position},
          {"pull", entry.pull},
          {"pulls", entry.pulls},
          {"head", entry.head},
          {"requester", entry.requester},
          {"priority", name_of(entry.priority)},
          {"lanes", describe_lanes(entry.lanes)},
          {"state", entry.state},
          {"held", or_null(entry.held)},
          {"joined_at", format_time(entry.joined_at)},
          {"expected_at", or_null(entry.expected_at)}};
}

Json describe_candidate(const engine::QueueCandidateView& candidate) {
  return {{"commit", candidate.commit},
          {"branch", or_null(candidate.branch)},
          {"pulls", candidate.pulls},
          {"lanes", describe_lanes(candidate.lanes)},
          {"result", queue::name_of(candidate.result)},
          {"failure", or_null(candidate.failure)},
          {"rerun", candidate.rerun},
          {"started_at", format_time(candidate.started_at)}};
}

Json describe_queue(const engine::QueueView& view) {
  return {{"branch", view.branch},
          {"tip", or_null(view.tip)},
          {"failure_rate", view.failure_rate},
          {"run_seconds", std::chrono::round<std::chrono::seconds>(view.run_time).count()},
          {"entries", mapped(view.entries, describe_queue_entry)},
          {"candidates", mapped(view.candidates, describe_candidate)}};
}

http::Response get_queues(const Backend& backend, const Call& call) {
  const auto repository = subject_of(call);
  const auto views = backend.store.read([&](store::Db& db) {
    const auto repo = store::repo_named(db, repository);
    return repo ? engine::view_queues(db, repo->id) : std::vector<engine::QueueView>();
  });
  return json_response({{"queues", mapped(views, describe_queue)}});
}

}  // namespace

void add_queue_route(Routes& routes, const Backend& backend) {
  routes.push_back(
      {"GET", "/api/v1/repos/{owner}/{name}/queue", on(backend.pools.database, std::bind_front(get_queues, backend))});
}

}  // namespace mergebot::server
