#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "engine/features/queue/view.hpp"
#include "policy/in_force.hpp"
#include "server/web/pages.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"
#include "store/ci.hpp"

namespace mergebot::server::web {
namespace {

constexpr std::size_t most_entries_drawn = 200;
constexpr int most_departures_listed = 20;
constexpr std::chrono::days age_of_departures_listed{7};

std::string_view state_of_candidate(const engine::QueueCandidateView& candidate) {
  if (candidate.result == queue::Result::running) return "running";
  return candidate.result == queue::Result::passed ? "passed" : "failed";
}

Object describe_candidate(const RepoVisit& at, store::Db& db, const engine::QueueCandidateView& candidate,
                          char letter) {
  const auto checks =
      fold_checks(store::ci_report(db, at.repo.id, candidate.commit), at.pages.backend.engine.known_login());
  return {{"letter", std::string(1, letter)},
          {"commit", candidate.branch.empty() ? Value(false) : at.commit(candidate.commit)},
          {"state", state_badge(state_of_candidate(candidate))},
          {"pulls", list_of(candidate.pulls, [&](int pull) { return at.pull(pull); })},
          {"when", relative_time(candidate.started_at, at.now)},
          {"failure", from_markdown(candidate.failure)},
          {"progress", describe_progress(checks)}};
}

Object describe_queue_row(const RepoVisit& at, store::Db& db, const engine::QueueView& shown,
                          const engine::QueueEntryView& entry) {
  const auto cell = [&](const engine::QueueCandidateView& candidate) {
    return Object{{"holds", std::ranges::count(candidate.pulls, entry.pull) == 0 ? "" : state_of_candidate(candidate)}};
  };
  return {{"position", entry.position},
          {"pull", at.pull(entry.pull, store::pull_title(db, at.repo.id, entry.pull))},
          {"state", state_badge(entry.state)},
          {"sorting", describe_sorting(entry)},
          {"held", from_markdown(entry.held)},
          {"expected", expected_landing(shown, entry, at.now)},
          {"cells", list_of(shown.candidates, cell)}};
}

Object describe_queue(const RepoVisit& at, store::Db& db, const engine::QueueView& shown) {
  constexpr int letters = 26;
  int drawn = 0;
  const auto candidate = [&](const auto& each) {
    return describe_candidate(at, db, each, static_cast<char>('A' + drawn++ % letters));
  };
  const auto row = [&](const auto& entry) { return describe_queue_row(at, db, shown, entry); };
  const auto entries = std::span(shown.entries).first(std::min(shown.entries.size(), most_entries_drawn));
  return {{"branch", shown.branch},
          {"tip", at.commit(shown.tip)},
          {"size", counted(std::ssize(shown.entries), "PR")},
          {"cut", entries.size() < shown.entries.size() ? Value(entries.size()) : Value(false)},
          {"candidates", list_of(shown.candidates, candidate)},
          {"entries", list_of(entries, row)}};
}

}  // namespace

http::Response queue_page(const RepoVisit& at) {
  auto values = at.read([&](store::Db& db) {
    const auto queue = [&](const engine::QueueView& each) { return describe_queue(at, db, each); };
    const auto departure = [&](const store::AuditEntry& entry) {
      return Object{{"pull", at.pull(entry.pull, store::pull_title(db, at.repo.id, entry.pull))},
                    {"when", relative_time(entry.time, at.now)},
                    {"why", from_markdown(shorten(with_short_commits(entry).detail, 2000))}};
    };
    return Object{{"enabled", policy::settings_of(db, at.repo.id).queue.enabled},
                  {"queues", list_of(engine::view_queues(db, at.repo.id), queue)},
                  {"departures", list_of(store::recent_departures(db, at.repo.id, at.now - age_of_departures_listed,
                                                                  most_departures_listed),
                                         departure)}};
  });
  return at.render("/queue", {.name = "queue", .title = "Queue", .values = std::move(values), .live = true});
}

}  // namespace mergebot::server::web
