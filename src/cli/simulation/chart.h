#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "base/time.h"
#include "sim/replay/series.h"

namespace alicorn::cli {

// The page styles the classes run0 to run5.
constexpr std::size_t kRunColours = 6;

struct ChartLine {
  std::size_t run = 0;
  std::string name;
  const sim::Series* series = nullptr;
  Duration end{};
  double mark = 0;  // A level to draw as a dashed line, unless it is 0.
};

struct Chart {
  std::string title;
  double unit = 1;  // The amount that the axis labels as 1.
  std::vector<ChartLine> lines;
};

// Returns a figure with an inline SVG, from time 0 to `end`.
std::string chart_html(const Chart& chart, Duration end);

}  // namespace alicorn::cli
