#include "cli/simulation/chart.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "cli/reports/style.h"
#include "cli/simulation/html_text.h"

namespace alicorn::cli {
namespace {

constexpr double kPlotLeft = 52;
constexpr double kPlotRight = 460;
constexpr double kPlotTop = 10;
constexpr double kPlotBottom = 170;
constexpr int kMostTicks = 6;

// Returns a tick step of 1, 2 or 5 times a power of ten.
double round_step(double range) {
  const double least = range / kMostTicks;
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

Duration round_time_step(Duration range) {
  for (const int seconds : {1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 14'400, 21'600, 43'200, 86'400}) {
    if (std::chrono::seconds(seconds) * kMostTicks >= range) return std::chrono::seconds(seconds);
  }
  return std::chrono::days(std::lround(round_step(sim::seconds_in(range) / 86'400)));
}

// The result is in the axis's units, and is always positive.
double highest_in(const Chart& chart) {
  double highest = 0;
  for (const ChartLine& line : chart.lines) {
    highest = std::max(highest, line.mark);
    for (const double mean : line.series->means) highest = std::max(highest, mean);
  }
  return highest > 0 ? highest / chart.unit : 1;
}

class Plot {
 public:
  Plot(const Chart& chart, Duration end)
      : unit_(chart.unit),
        end_(std::max<Duration>(end, std::chrono::seconds(1))),
        step_(round_step(highest_in(chart))),
        steps_(static_cast<int>(std::ceil(highest_in(chart) / step_ - 1e-9))) {}

  std::string axes() const {
    std::string svg;
    for (int i = 0; i <= steps_; ++i) {
      svg +=
          fmt::format(R"(<path class="grid" d="M{0} {2:.1f}H{1}"/><text class="y" x="{3}" y="{2:.1f}">{4:.7g}</text>)",
                      kPlotLeft, kPlotRight, y_of(i * step_ * unit_), kPlotLeft - 6, i * step_);
    }
    for (Duration time{}; time <= end_; time += round_time_step(end_)) {
      svg += fmt::format(R"(<path class="grid" d="M{0:.1f} {1}v4"/><text class="x" x="{0:.1f}" y="{2}">{3}</text>)",
                         x_of(time), kPlotBottom, kPlotBottom + 18, brief_duration(time));
    }
    return svg;
  }

  std::string draw(const ChartLine& line) const {
    std::string path = fmt::format("M{} {}", kPlotLeft, kPlotBottom);
    Duration time{};
    for (const double mean : line.series->means) {
      time = std::min(time + line.series->step, line.end);
      path += fmt::format("V{:.1f}H{:.1f}", y_of(mean), x_of(time));
    }
    const std::size_t colour = line.run % kRunColours;
    std::string svg = fmt::format(R"(<path class="line run{}" d="{}"><title>{}: peak {:.7g}</title></path>)", colour,
                                  path, html_text(line.name), line.series->peak / unit_);
    if (line.mark == 0) return svg;
    return svg + fmt::format(R"(<path class="mark run{}" d="M{} {:.1f}H{}"/>)", colour, kPlotLeft, y_of(line.mark),
                             kPlotRight);
  }

 private:
  double x_of(Duration time) const {
    return std::lerp(kPlotLeft, kPlotRight, sim::seconds_in(time) / sim::seconds_in(end_));
  }
  double y_of(double amount) const { return std::lerp(kPlotBottom, kPlotTop, amount / unit_ / (step_ * steps_)); }

  double unit_;
  Duration end_;
  double step_;
  int steps_;
};

}  // namespace

std::string chart_html(const Chart& chart, Duration end) {
  const Plot plot(chart, end);
  std::string html =
      fmt::format(R"(<figure><figcaption>{0}</figcaption><svg viewBox="0 0 480 196" role="img" aria-label="{0}">{1})",
                  html_text(chart.title), plot.axes());
  for (const ChartLine& line : chart.lines) html += plot.draw(line);
  return html + "</svg></figure>\n";
}

}  // namespace alicorn::cli
