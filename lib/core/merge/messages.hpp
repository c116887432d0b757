#pragma once

#include <string>
#include <string_view>

#include "core/merge/merge.hpp"

/// What the bot says about merges, in Markdown.
namespace mergebot::messages {

constexpr std::string_view started_heading = "### Merge started";

[[nodiscard]] std::string merge_started(const Merge& merge, const Verdict& verdict, std::string_view handle);
/// The same comment, for a merge that is in the queue.
[[nodiscard]] std::string merge_queued(const Merge& merge, const QueuePlace& place, Instant now,
                                       std::string_view handle);
[[nodiscard]] std::string left_queue(const Verdict& verdict, std::string_view handle);
[[nodiscard]] std::string merge_failed(std::string_view why);
/// A refused command does not end a merge that is under way, and then the heading must not say so.
[[nodiscard]] std::string merge_refused(const std::optional<Merge>& current, std::string_view why);
[[nodiscard]] std::string merge_cancelled(std::string_view why);
[[nodiscard]] std::string merged(const Merge& merge, int asked_on);
/// A paragraph to follow `merged`.
[[nodiscard]] std::string landed_elsewhere(std::string_view checked_base);

/// Every blocker, and what to do once they are mended.
[[nodiscard]] std::string refusal(const MergeOptions& options, const Verdict& verdict, std::string_view handle);
[[nodiscard]] std::string timed_out(std::string_view setting, Duration limit, const Verdict& verdict,
                                    std::string_view handle);
[[nodiscard]] std::string say_merge_again(std::string_view handle);

[[nodiscard]] std::string status(const std::optional<Merge>& merge, const Verdict& verdict, const Sha& head,
                                 std::string_view handle, const std::optional<QueuePlace>& place = std::nullopt);

}  // namespace mergebot::messages
