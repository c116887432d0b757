#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "server/web/pages.hpp"
#include "server/web/plot.hpp"
#include "server/web/wording.hpp"
#include "store/activity.hpp"

namespace mergebot::server::web {
namespace {

struct InsightsRange {
  int days;
  int days_in_a_column;
  const char* label;
};
constexpr std::array insights_ranges{InsightsRange{7, 1, "Week"}, InsightsRange{28, 1, "4 weeks"},
                                     InsightsRange{91, 7, "Quarter"}, InsightsRange{364, 7, "Year"}};
constexpr int most_reverts_plotted = 100000;
constexpr std::size_t plot_colours = 7;

/// What happened in a stretch of time.
struct Period {
  Instant start;
  int merged = 0;
  int forced = 0;
  std::vector<Duration> waits;  // of merges that were not forced, in rising order
  std::map<std::string, int> reverts;

  /// By nearest rank.
  [[nodiscard]] Duration percentile(std::size_t percent) const {
    return waits.at((waits.size() * percent + 99) / 100 - 1);
  }
  [[nodiscard]] std::string label() const;
};

std::string Period::label() const {
  constexpr std::string_view months = "JanFebMarAprMayJunJulAugSepOctNovDec";
  const std::chrono::year_month_day date(std::chrono::floor<std::chrono::days>(start));
  return fmt::format("{} {}", unsigned{date.day()}, months.substr(std::size_t{unsigned{date.month()} - 1} * 3, 3));
}

struct InsightsView {
  Period whole;
  std::vector<Period> columns;
};

InsightsView read_insights(store::Db& db, store::RepoId repo, const InsightsRange& range, Instant now) {
  const Instant start = std::chrono::floor<std::chrono::days>(now) - std::chrono::days(range.days - 1);
  const std::chrono::days length(range.days_in_a_column);
  InsightsView view{{start}};
  for (Instant from = start; from <= now; from += length) view.columns.push_back({from});
  const auto periods_of = [&](Instant time) {
    const auto index = std::min<std::size_t>((time - start) / length, view.columns.size() - 1);
    return std::array{&view.whole, &view.columns[index]};
  };
  for (const auto& merge : store::merges_since(db, repo, start)) {
    for (Period* period : periods_of(merge.time)) {
      ++period->merged;
      if (merge.forced) ++period->forced;
      if (!merge.forced && merge.took) period->waits.push_back(*merge.took);
    }
  }
  for (const auto& revert : store::recent_reverts(db, repo, start, most_reverts_plotted)) {
    for (Period* period : periods_of(revert.time)) ++period->reverts[revert.classification];
  }
  std::ranges::sort(view.whole.waits);
  for (Period& period : view.columns) std::ranges::sort(period.waits);
  return view;
}

Plot time_to_merge_plot(const InsightsView& view) {
  Plot plot{"Time to merge",
            "Minutes from the command to landing, forced merges aside",
            {{"Median", "colour-0"}, {"90th percentile", "colour-pale"}}};
  const auto minutes = [](Duration wait) { return std::chrono::duration<double, std::ratio<60>>(wait).count(); };
  for (const Period& period : view.columns) {
    PlotColumn& column = plot.columns.emplace_back(PlotColumn{period.label()});
    if (period.waits.empty()) continue;
    const Duration median = period.percentile(50);
    const Duration slow = period.percentile(90);
    column.values = {minutes(median), minutes(slow - median)};
    column.note = fmt::format("median {}, 90th percentile {}", rough_duration(median), rough_duration(slow));
  }
  return plot;
}

Plot forced_merges_plot(const InsightsView& view) {
  Plot plot{"Forced merges", "Merges", {{"Forced", "colour-1"}, {"Not forced", "colour-pale"}}};
  for (const Period& period : view.columns) {
    plot.columns.push_back(
        {period.label(),
         {static_cast<double>(period.forced), static_cast<double>(period.merged - period.forced)},
         period.merged == 0 ? "" : fmt::format("{} of {} forced", period.forced, counted(period.merged, "merge"))});
  }
  return plot;
}

Plot reverts_plot(const InsightsView& view) {
  Plot plot{"Reverts by class", "Reverts"};
  for (const auto& [name, count] : view.whole.reverts) {
    plot.series.push_back(
        {fmt::format("{} ({})", name, count), fmt::format("colour-{}", plot.series.size() % plot_colours)});
  }
  for (const Period& period : view.columns) {
    PlotColumn& column = plot.columns.emplace_back(PlotColumn{period.label()});
    Strings parts;
    for (const auto& entry : view.whole.reverts) {
      const int count = period.reverts.contains(entry.first) ? period.reverts.at(entry.first) : 0;
      column.values.push_back(count);
      if (count != 0) parts.push_back(fmt::format("{} {}", count, entry.first));
    }
    column.note = join(parts, ", ");
  }
  return plot;
}

List headline_figures(const Period& whole) {
  int reverts = 0;
  for (const auto& entry : whole.reverts) reverts += entry.second;
  const auto share = [&](int count) {
    return whole.merged == 0 ? "" : fmt::format("{:.0f}% of merges", 100.0 * count / whole.merged);
  };
  const auto figure = [](const char* label, Value value, const std::string& note) {
    return Value(Object{{"label", label}, {"value", std::move(value)}, {"note", note}});
  };
  const bool timed = !whole.waits.empty();
  return {figure("Merges", whole.merged, "since " + whole.label()),
          figure("Median time to merge", timed ? rough_duration(whole.percentile(50)) : "–",
                 timed ? "9 in 10 within " + rough_duration(whole.percentile(90)) : ""),
          figure("Forced", whole.forced, share(whole.forced)), figure("Reverts", reverts, share(reverts))};
}

}  // namespace

http::Response insights_page(const RepoVisit& at) {
  const auto days = number_in(at.visit.query("days")).value_or(0);
  const auto* range = std::ranges::find(insights_ranges, days, &InsightsRange::days);
  if (range == insights_ranges.end()) range = &insights_ranges[1];
  const auto view = at.read([&](store::Db& db) { return read_insights(db, at.repo.id, *range, at.now); });
  const auto choice = [&](const InsightsRange& each) {
    return Object{{"days", each.days}, {"label", each.label}, {"current", &each == range}};
  };
  const std::array plots{time_to_merge_plot(view), forced_merges_plot(view), reverts_plot(view)};
  return at.render("/insights", {.name = "insights",
                                 .title = "Insights",
                                 .values = {{"ranges", list_of(insights_ranges, choice)},
                                            {"each", range->days_in_a_column == 1 ? "day" : "week"},
                                            {"figures", headline_figures(view.whole)},
                                            {"plots", list_of(plots, describe_plot)}},
                                 .live = true});
}

}  // namespace mergebot::server::web
