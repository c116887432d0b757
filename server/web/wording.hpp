#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/gate/gate.hpp"
#include "engine/features/queue/view.hpp"
#include "server/web/render.hpp"
#include "store/audit.hpp"

/// What several pages say alike.
namespace mergebot::server::web {

/// For partials/badge. The tones are the stylesheet's: good, bad, wait, info and plain.
[[nodiscard]] Object badge(std::string_view label, std::string_view tone);
[[nodiscard]] Object readiness_badge(Readiness readiness);
/// For a merge's phase or a place in the queue.
[[nodiscard]] Object state_badge(std::string_view state);

/// "force_merged" as "Force merged".
[[nodiscard]] std::string in_words(std::string_view name);
/// "1 check", "2 checks".
[[nodiscard]] std::string counted(std::int64_t count, std::string_view noun);
/// "45 s", "12 min", "3.5 h", "4 days".
[[nodiscard]] std::string rough_duration(Duration duration);
/// A <time> that reads "5 min ago" or "in 5 min".
[[nodiscard]] Html relative_time(Instant time, Instant now);

/// The same, followed by the date and the time.
[[nodiscard]] Html exact_time(Instant time, Instant now);

/// The comment that reverts a PR which broke `job`.
[[nodiscard]] std::string revert_command(const std::string& handle, const std::string& job);

/// With the commits that the bot names cut short, as a forge shows them. The audit log has them in full.
[[nodiscard]] store::AuditEntry with_short_commits(store::AuditEntry entry);
/// The reason that somebody gave for a forced merge or a revert.
[[nodiscard]] std::string reason_in(const store::AuditEntry& entry);

/// For partials/sorting: a queued PR's priority and lanes.
[[nodiscard]] Object describe_sorting(const engine::QueueEntryView& entry);
/// When a queued PR is expected to land. Nothing while a candidate that holds it has failed.
[[nodiscard]] Html expected_landing(const engine::QueueView& shown, const engine::QueueEntryView& entry, Instant now);
/// For partials/progress.
[[nodiscard]] Value describe_progress(const std::vector<Check>& checks);
[[nodiscard]] Object describe_entry(const store::AuditEntry& entry, Instant now);

/// Nothing unless all of the text is a number from 0 to `most`.
[[nodiscard]] std::optional<std::int64_t> number_in(std::string_view text, std::int64_t most = INT32_MAX);

}  // namespace mergebot::server::web
