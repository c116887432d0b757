#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/pull.hpp"
#include "core/queue/lanes.hpp"
#include "core/queue/line.hpp"
#include "store/db.hpp"

/// What the queues look like, for the admin API and web pages. It asks the forge nothing.
namespace mergebot::engine {

struct QueueEntryView {
  int position = 0;
  int pull = 0;
  std::vector<int> pulls;  // its whole stack, lowest first
  Sha head;
  std::string requester;
  Priority priority = Priority::normal;
  queue::Lanes lanes;
  std::string state;  // "waiting" for a slot, "testing", "passed" or "held"
  std::string held;   // Markdown: why
  Instant joined_at;
  std::optional<Instant> expected_at;
};

struct QueueCandidateView {
  Sha commit;
  std::string branch;      // empty if the PR's own CI stands for it
  std::vector<int> pulls;  // all that it holds on top of the tip
  queue::Lanes lanes;
  queue::Result result = queue::Result::running;
  std::string failure;  // Markdown
  bool rerun = false;
  Instant started_at;
};

struct QueueView {
  std::string branch;
  Sha tip;
  double failure_rate = 0;
  Duration run_time{};
  std::vector<QueueEntryView> entries;
  std::vector<QueueCandidateView> candidates;  // in the order of their last entries
};

/// The queues that are not empty, by branch name.
[[nodiscard]] std::vector<QueueView> view_queues(store::Db& db, store::RepoId repo);

}  // namespace mergebot::engine
