#include "core/gate/freezes.hpp"

#include <cctz/civil_time.h>
#include <cctz/time_zone.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <chrono>

#include "base/markdown.hpp"
#include "base/wildcard.hpp"
#include "core/gate/html_comments.hpp"

namespace mergebot {
namespace {

constexpr std::string_view freezing_words = "MERGE BLOCKING";

bool says_it_blocks_merges(const Issue& issue) {
  return includes_ignoring_case(issue.labels, freezing_words) || contains(issue.title, freezing_words) ||
         contains(without_html_comments(issue.body), freezing_words);
}

struct FrozenSpan {
  Instant from;
  Instant to;
};

/// The settings hold only zones that load.
cctz::time_zone zone_named(const std::string& name) {
  cctz::time_zone zone;
  cctz::load_time_zone(name, &zone);
  return zone;
}

FrozenSpan frozen_span(const cctz::time_zone& zone, cctz::civil_minute from, cctz::civil_minute to) {
  const auto begins = zone.lookup(from);
  const auto ends = zone.lookup(to);
  constexpr auto skipped = cctz::time_zone::civil_lookup::SKIPPED;
  return {begins.kind == skipped ? begins.trans : begins.pre, ends.kind == skipped ? ends.trans : ends.post};
}

/// For a weekly window, those of the weeks around `now`.
std::vector<FrozenSpan> frozen_spans(const FreezeWindow& window, Instant now) {
  const auto zone = zone_named(window.zone);
  const auto from = window.from.minutes.count();
  const auto to = window.to.minutes.count();
  if (!window.from.weekly) return {frozen_span(zone, cctz::civil_minute(1970) + from, cctz::civil_minute(1970) + to)};

  constexpr auto week = std::chrono::minutes(std::chrono::weeks(1)).count();
  const cctz::civil_day today(cctz::convert(std::chrono::floor<std::chrono::seconds>(now), zone));
  const cctz::civil_minute monday(cctz::prev_weekday(today + 1, cctz::weekday::monday));
  std::vector<FrozenSpan> spans;
  for (const auto start : {monday - week, monday, monday + week}) {
    spans.push_back(frozen_span(zone, start + from, start + to + (to < from ? week : 0)));
  }
  return spans;
}

}  // namespace

bool freezes_merges(const Issue& issue, Role author_role) {
  return issue.open && !issue.is_pull && author_role >= Role::write &&
         includes_ignoring_case(issue.labels, freeze_label) && says_it_blocks_merges(issue);
}

bool looks_like_a_freeze(const Issue& issue) {
  static const RE2 in_any_spelling(R"((?i)\bmerge[ _-]?blocking\b)");
  return issue.open && !issue.is_pull &&
         (includes_ignoring_case(issue.labels, freeze_label) || says_it_blocks_merges(issue) ||
          RE2::PartialMatch(issue.title, in_any_spelling));
}

std::optional<std::string> why_no_freeze(const Issue& issue, Role author_role) {
  if (!looks_like_a_freeze(issue) || freezes_merges(issue, author_role)) return std::nullopt;
  std::string text = "This issue does not freeze merges. If it is meant to:\n\n";
  if (author_role < Role::write) {
    text +=
        fmt::format("- Somebody with write access has to open it, and {} has none.\n", markdown::code(issue.author));
  }
  if (!includes_ignoring_case(issue.labels, freeze_label))
    text += fmt::format("- It needs the label `{}`.\n", freeze_label);
  if (!says_it_blocks_merges(issue)) {
    text += fmt::format("- It needs the label `{}`, or `{}` in capitals in its title or description{}.\n",
                        lower(freezing_words), freezing_words,
                        contains(issue.body, freezing_words) ? ", outside any HTML comment" : "");
  }
  return text;
}

CalendarFreeze calendar_freeze(const std::vector<FreezeWindow>& windows, std::string_view branch, Instant now) {
  CalendarFreeze in_force;
  std::optional<Instant> next;
  for (const auto& window : windows) {
    if (!window.branches.empty() && !matches_any(window.branches, branch)) continue;
    for (const auto& span : frozen_spans(window, now)) {
      if (span.from > now) {
        next = std::min(next.value_or(span.from), span.from);
      } else if (span.to > in_force.changes_at.value_or(now)) {
        in_force = {&window, span.to};
      }
    }
  }
  return in_force.window != nullptr ? in_force : CalendarFreeze{.changes_at = next};
}

std::string time_on_the_wall(Instant time, const std::string& zone) {
  return fmt::format("{} ({})", cctz::format("%a %Y-%m-%d %H:%M", time, zone_named(zone)), zone);
}

}  // namespace mergebot
