#include "core/merge/messages.hpp"

#include <fmt/core.h>

#include "base/markdown.hpp"
#include "core/merge/patience.hpp"

namespace mergebot::messages {
namespace {

constexpr std::size_t most_names_listed = 50;

std::string stack_note(const Merge& merge) {
  Strings below;
  for (std::size_t i = 0; i + 1 < merge.pulls.size(); ++i) below.push_back(fmt::format("#{}", merge.pulls[i].number));
  return below.empty() ? "" : fmt::format(", together with {} below it,", join(below, ", "));
}

std::string listed_paragraph(std::string_view lead, const Strings& names) {
  return names.empty() ? "" : fmt::format("\n\n{}: {}.", lead, markdown::code_list(names, most_names_listed));
}

std::string listed_blockers(const Verdict& verdict, std::string_view handle) {
  return std::string(trim(describe_blockers(verdict.blockers, handle)));
}

std::string how_to_stop(std::string_view handle) {
  return fmt::format("A push to this PR ends the merge, and so does `@{} cancel`.", handle);
}

/// "2026-01-31 09:30 UTC".
std::string to_the_minute(Instant time) { return replace_all(format_time(time).substr(0, 16), "T", " ") + " UTC"; }

std::string describe_place(const QueuePlace& place) {
  const auto position = fmt::format("It is number {} of {} in the queue", place.position, place.size);
  if (!place.held.empty()) return fmt::format("{}. {}", position, place.held);
  if (!place.expected_at) return position + ", and landings are paused.";
  return fmt::format("{}, and is expected to land at about {}.", position, to_the_minute(*place.expected_at));
}

}  // namespace

std::string merge_started(const Merge& merge, const Verdict& verdict, std::string_view handle) {
  return fmt::format("{}\n\nCommit {}{} will land on {} when this is settled:\n\n{}{}\n\n{}", started_heading,
                     short_sha(merge.pulls.back().head), stack_note(merge), markdown::code(merge.target),
                     listed_blockers(verdict, handle),
                     listed_paragraph("Ignoring these failing checks", merge.options.ignored), how_to_stop(handle));
}

std::string merge_queued(const Merge& merge, const QueuePlace& place, Instant now, std::string_view handle) {
  return fmt::format(
      "{}\n\nCommit {}{} will land on {} once it has passed CI together with the PRs ahead of it.\n\n"
      "{} (That is as of {}; `@{} status` has the latest.){}\n\n{}",
      started_heading, short_sha(merge.pulls.back().head), stack_note(merge), markdown::code(merge.target),
      describe_place(place), to_the_minute(now), handle,
      listed_paragraph("Ignoring these failing checks on the PR itself", merge.options.ignored), how_to_stop(handle));
}

std::string left_queue(const Verdict& verdict, std::string_view handle) {
  return fmt::format(
      "This PR has stepped out of the queue, so that others need not wait with it. It will join the queue again by "
      "itself when this is settled:\n\n{}",
      listed_blockers(verdict, handle));
}

std::string merge_failed(std::string_view why) { return fmt::format("### Merge failed\n\n{}", why); }

std::string merge_refused(const std::optional<Merge>& current, std::string_view why) {
  if (!current || !current->active()) return merge_failed(why);
  return fmt::format("### Command refused\n\n{}\n\nThis does not end the merge that was asked for earlier.", why);
}

std::string merge_cancelled(std::string_view why) { return fmt::format("### Merge cancelled\n\n{}", why); }

std::string merged(const Merge& merge, int asked_on) {
  auto text = fmt::format("### Merged\n\nLanded on {} as {}", markdown::code(merge.target), merge.commit);
  text += asked_on == merge.pulls.back().number ? "." : fmt::format(", in a stack with #{}.", asked_on);
  if (merge.options.mode == MergeMode::force) {
    text += fmt::format("\n\nForced by @{}, because: {}", merge.requester, markdown::code(merge.reason, 2000));
    text += listed_paragraph("Skipped", merge.skipped);
  } else {
    text += listed_paragraph(fmt::format("Ignored at the request of @{}", merge.requester), merge.skipped);
  }
  return text + listed_paragraph("Tolerated (unstable, quarantined, flaky or broken on trunk)", merge.tolerated);
}

std::string landed_elsewhere(std::string_view checked_base) {
  return fmt::format(
      "\n\n**This landing is being undone.** It was approved and tested for {}, but the PR's base changed while it was "
      "being merged.",
      markdown::code(checked_base));
}

std::string say_merge_again(std::string_view handle) {
  return fmt::format("When this PR is ready, comment `@{} merge` again.", handle);
}

std::string refusal(const MergeOptions& options, const Verdict& verdict, std::string_view handle) {
  auto text = fmt::format("{}\n\n{}", listed_blockers(verdict, handle), say_merge_again(handle));
  const bool could_wait = options.mode == MergeMode::plain || options.mode == MergeMode::green;
  if (!could_wait || options.when_ready || !may_start({.when_ready = true}, verdict)) return text;
  return fmt::format("{} Or comment `@{} merge -w` now, and the bot waits until it is.", text, handle);
}

std::string timed_out(std::string_view setting, Duration limit, const Verdict& verdict, std::string_view handle) {
  return fmt::format("After {} (`{}`), the merge was still waiting:\n\n{}", format_duration(limit), setting,
                     refusal({.when_ready = true}, verdict, handle));
}

std::string status(const std::optional<Merge>& merge, const Verdict& verdict, const Sha& head, std::string_view handle,
                   const std::optional<QueuePlace>& place) {
  const std::string heading = "### Status\n\n";
  if (merge && merge->phase == Phase::merged && merge->pulls.back().head == head) {
    return heading + fmt::format("This PR landed on {} as {}.", markdown::code(merge->target), merge->commit);
  }
  const bool active = merge && merge->active();
  auto state = active ? fmt::format("A merge that {} asked for at {} is under way.", markdown::code(merge->requester),
                                    format_time(merge->requested_at))
                      : fmt::format("No merge is under way; `@{} merge` starts one.", handle);
  const bool queued = merge && merge->in_queue();
  if (queued) state += " " + (place ? describe_place(*place) : "It has just joined the queue.");
  if (verdict.blockers.empty()) {
    return heading + fmt::format("{} Nothing {}stands between commit {} and landing.", state, queued ? "else " : "",
                                 short_sha(head));
  }
  return heading + fmt::format("{} Between commit {} and landing:\n\n{}", state, short_sha(head),
                               listed_blockers(verdict, handle));
}

}  // namespace mergebot::messages
