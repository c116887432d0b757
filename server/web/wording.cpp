#include "server/web/wording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

namespace mergebot::server::web {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t longest_shown_detail = 4000;

std::string_view tone_of_action(const std::string& action) {
  if (action == "merged") return "good";
  if (includes({"force_merged", "landed_outside", "reverted_in_freeze"}, action)) return "wait";
  if (action == "reverted" || action.ends_with("failed") || action.ends_with("refused")) return "bad";
  return action.ends_with("edited") || action.ends_with("started") ? "info" : "plain";
}

/// Their details are comments of the bot. Other details hold people's own words, which stay as they were typed.
bool has_markdown_detail(const std::string& action) {
  return includes({"merge_failed", "merge_refused", "merge_cancelled", "refused", "observed"}, action);
}

}  // namespace

Object badge(std::string_view label, std::string_view tone) { return {{"label", label}, {"tone", tone}}; }

Object readiness_badge(Readiness readiness) { return state_badge(name_of(readiness)); }

Object state_badge(std::string_view state) {
  const char* tone = includes({"ready", "merged", "passed"}, state)                 ? "good"
                     : includes({"blocked", "failed", "reverted"}, state)           ? "bad"
                     : includes({"waiting", "held", "paused"}, state)               ? "wait"
                     : includes({"queued", "testing", "running", "landing"}, state) ? "info"
                                                                                    : "plain";
  return badge(in_words(state), tone);
}

std::string in_words(std::string_view name) {
  std::string words = replace_all(name, "_", " ");
  if (!words.empty() && words[0] >= 'a' && words[0] <= 'z') words[0] = static_cast<char>(words[0] - 'a' + 'A');
  return words;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string rough_duration(Duration duration) {
  if (duration < 1min) return fmt::format("{} s", duration / 1s);
  if (duration < 100min) return fmt::format("{} min", duration / 1min);
  if (duration < 10h) return fmt::format("{:g} h", static_cast<double>(duration / 6min) / 10);
  return duration < 48h ? fmt::format("{} h", duration / 1h) : counted(duration / 24h, "day");
}

Html relative_time(Instant time, Instant now) {
  const Duration gap = std::chrono::abs(now - time);
  const std::string exact = format_time(time);
  const std::string shown = gap < 1min       ? "just now"
                            : time > now     ? "in " + rough_duration(gap)
                            : gap > 60 * 24h ? exact.substr(0, 10)
                                             : rough_duration(gap) + " ago";
  return {fmt::format(R"(<time tabindex="-1" datetime="{}" title="{} {} UTC">{}</time>)", exact, exact.substr(0, 10),
                      exact.substr(11, 8), shown)};
}

Html exact_time(Instant time, Instant now) {
  const std::string exact = format_time(time);
  return {fmt::format(R"({} <small class="exact">{} {} UTC</small>)", relative_time(time, now).markup,
                      exact.substr(0, 10), exact.substr(11, 8))};
}

std::string revert_command(const std::string& handle, const std::string& job) {
  return fmt::format(R"(@{} revert -m "Breaks {}" -c nosignal)", handle,
                     replace_all(replace_all(one_line(job), "\\", "/"), "\"", "'"));
}

store::AuditEntry with_short_commits(store::AuditEntry entry) {
  constexpr std::size_t shortest_id = 40;
  if (entry.action == "command") return entry;
  const std::string lead = entry.detail.substr(0, entry.detail.find_first_of(";\n"));  // people's own words come later
  for (const auto word : split(lead, " ")) {
    const Sha id(word.substr(0, word.find_first_not_of("0123456789abcdef")));
    if (id.size() >= shortest_id) entry.detail.replace(entry.detail.find(id), id.size(), short_sha(id));
  }
  return entry;
}

std::string reason_in(const store::AuditEntry& entry) {
  constexpr std::string_view lead = "; reason: ";
  const std::size_t start = entry.detail.find(lead);
  return start == std::string::npos ? entry.detail : entry.detail.substr(start + lead.size());
}

Object describe_sorting(const engine::QueueEntryView& entry) {
  return {{"priority", entry.priority == Priority::normal ? "" : in_words(name_of(entry.priority))},
          {"lanes", list_of(entry.lanes.names, [](const std::string& name) {
             return Object{{"name", name}};
           })}};
}

Html expected_landing(const engine::QueueView& shown, const engine::QueueEntryView& entry, Instant now) {
  const bool in_doubt = std::ranges::any_of(shown.candidates, [&](const engine::QueueCandidateView& candidate) {
    return candidate.result == queue::Result::failed && std::ranges::count(candidate.pulls, entry.pull) != 0;
  });
  return entry.expected_at && !in_doubt && *entry.expected_at > now + 1min ? relative_time(*entry.expected_at, now)
                                                                           : Html{};
}

Value describe_progress(const std::vector<Check>& checks) {
  std::vector<std::int64_t> runs_with_pending_jobs;
  for (const Check& check : checks) {
    if (check.kind == CheckKind::job && check.outcome == Outcome::pending)
      runs_with_pending_jobs.push_back(check.run_id);
  }
  const auto total = std::ranges::count_if(checks, [&](const Check& check) {
    return check.kind != CheckKind::workflow || std::ranges::count(runs_with_pending_jobs, check.run_id) == 0;
  });
  if (total == 0) return false;
  const auto good = std::ranges::count_if(checks, passed);
  const auto bad = std::ranges::count_if(checks, failed);
  return Object{{"total", total},
                {"passed", good},
                {"failed", bad},
                {"text", fmt::format("{} of {} done{}", good + bad, counted(total, "check"),
                                     bad == 0 ? "" : fmt::format(", {} failed", bad))}};
}

Object describe_entry(const store::AuditEntry& entry, Instant now) {
  const std::string detail = shorten(entry.detail, longest_shown_detail);
  const bool markdown = has_markdown_detail(entry.action);
  return {{"when", exact_time(entry.time, now)},
          {"bypass", entry.bypass},
          {"actor", entry.actor},
          {"action", badge(in_words(entry.action), tone_of_action(entry.action))},
          {"detail", markdown ? "" : detail},
          {"prose", markdown ? from_markdown(detail) : Html{}}};
}

std::optional<std::int64_t> number_in(std::string_view text, std::int64_t most) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < 0 || number > most) return std::nullopt;
  return number;
}

}  // namespace mergebot::server::web
