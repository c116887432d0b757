#include "server/web/plot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/text.hpp"

namespace mergebot::server::web {
namespace {

constexpr int plot_steps = 4;
constexpr std::size_t most_plot_labels = 5;

/// The least of 1, 2, 5, 10, 20... with which the axis reaches `highest`.
double round_step(double highest) {
  for (std::int64_t scale = 1;; scale *= 10) {
    for (const int digit : {1, 2, 5}) {
      const auto step = static_cast<double>(digit * scale);
      if (step * plot_steps >= highest) return step;
    }
  }
}

/// Everything is placed in percent, so that a plot fits any width while its text keeps its size.
std::string in_percent(double share) { return fmt::format("{:.2f}%", share * 100); }

double height_of(const PlotColumn& column) { return std::accumulate(column.values.begin(), column.values.end(), 0.0); }

}  // namespace

Object describe_plot(const Plot& plot) {
  double highest = 0;
  for (const auto& column : plot.columns) highest = std::max(highest, height_of(column));
  const double step = round_step(highest);
  const double top = step * plot_steps;
  List ticks;
  for (int tick = 0; tick <= plot_steps; ++tick) {
    ticks.emplace_back(Object{{"y", in_percent(1 - step * tick / top)}, {"label", fmt::format("{:g}", step * tick)}});
  }
  const double slot = 1 / static_cast<double>(plot.columns.size());
  const std::size_t label_every = (plot.columns.size() + most_plot_labels - 1) / most_plot_labels;
  List bars;
  List labels;
  List notes;
  for (std::size_t index = 0; index < plot.columns.size(); ++index) {
    const PlotColumn& column = plot.columns[index];
    const double left = slot * static_cast<double>(index);
    if ((plot.columns.size() - 1 - index) % label_every == 0) {
      labels.emplace_back(Object{{"x", in_percent(left + slot / 2)}, {"label", column.label}});
    }
    if (!column.note.empty()) notes.emplace_back(Object{{"label", column.label}, {"note", column.note}});
    double reached = 0;
    for (std::size_t series = 0; series < column.values.size(); ++series) {
      if (column.values[series] <= 0) continue;
      reached += column.values[series];
      bars.emplace_back(Object{{"x", in_percent(left + slot * 0.15)},
                               {"width", in_percent(slot * 0.7)},
                               {"y", in_percent(1 - reached / top)},
                               {"height", in_percent(column.values[series] / top)},
                               {"colour", plot.series.at(series).colour},
                               {"note", column.label + ": " + column.note}});
    }
  }
  const auto key = [](const PlotSeries& series) { return Object{{"name", series.name}, {"colour", series.colour}}; };
  return {{"id", replace_all(lower(plot.title), " ", "-")},
          {"title", plot.title},
          {"unit", plot.unit},
          {"empty", notes.empty()},
          {"series", list_of(plot.series, key)},
          {"ticks", std::move(ticks)},
          {"bars", std::move(bars)},
          {"labels", std::move(labels)},
          {"notes", std::move(notes)}};
}

}  // namespace mergebot::server::web
