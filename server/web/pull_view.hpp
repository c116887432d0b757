#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/features/queue/view.hpp"
#include "server/web/pages.hpp"

/// What is known of one PR, and its sum in a headline.
namespace mergebot::server::web {

struct PullPageView {
  store::KnownPull pull;
  std::string title;
  std::optional<Merge> merge;
  std::optional<engine::QueueEntryView> queued;
  std::optional<engine::QueueCandidateView> candidate;  // the smallest that holds it
  std::vector<Check> candidate_checks;
  int landed_with = 0;                      // the PR above it in its stack, on which the merge was asked for
  std::string breaks;                       // a job of the default branch that is red since it landed
  std::string lost_signal;                  // Markdown
  std::vector<store::AuditEntry> timeline;  // newest first
  engine::RememberedPull remembered;
  bool refreshing = false;
};

/// But for the last two fields.
[[nodiscard]] std::optional<PullPageView> stored_pull_view(const RepoVisit& at, int number);

/// By the bot or not.
[[nodiscard]] bool has_landed(const PullPageView& view);
[[nodiscard]] bool has_failed_candidate(const PullPageView& view);
/// News has overtaken its verdict, and the forge may not be asked now.
[[nodiscard]] bool is_stale(const PullPageView& view);

struct Headline {
  std::string title;
  const char* tone;
  std::string text;  // Markdown
};

/// What happened, and what to do next.
[[nodiscard]] Headline headline_of(const PullPageView& view, const std::string& handle);

}  // namespace mergebot::server::web
