#pragma once

#include <string>
#include <vector>

#include "server/web/render.hpp"

namespace mergebot::server::web {

struct PlotSeries {
  std::string name;
  std::string colour;  // a class of the stylesheet
};

struct PlotColumn {
  std::string label;
  std::vector<double> values;  // one for each series, stacked from the bottom
  std::string note;            // says them in words
};

struct Plot {
  std::string title;
  std::string unit;  // of the vertical axis
  std::vector<PlotSeries> series;
  std::vector<PlotColumn> columns;
};

/// A chart of stacked columns, for partials/plot.
[[nodiscard]] Object describe_plot(const Plot& plot);

}  // namespace mergebot::server::web
