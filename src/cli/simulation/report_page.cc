#include "cli/simulation/report_page.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string_view>
#include <vector>

#include "base/amounts.h"
#include "cli/simulation/chart.h"
#include "cli/simulation/html_text.h"
#include "cli/simulation/summary.h"

namespace alicorn::cli {
namespace {

constexpr std::size_t kMostQueuesCharted = 24;

constexpr std::string_view kPageHead = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Alicorn simulation</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { max-width: 76rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h2 { font-size: 1.15rem; margin: 2rem 0 .5rem }
table { display: block; overflow-x: auto; border-collapse: collapse; margin: 1.5rem 0; white-space: nowrap }
th, td { padding: .2rem 1.5rem .2rem 0; border-bottom: 1px solid #8883; text-align: left }
th { font-size: .75rem; opacity: .7 }
.figure { text-align: right; font-variant-numeric: tabular-nums }
.legend { position: sticky; top: 0; padding: .5rem 0; background: Canvas }
.legend span { margin-right: 1.5rem; border-bottom: 3px solid var(--run) }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(22rem, 100%), 1fr)); gap: 1rem }
figure { margin: 0 }
text { font-size: 12px; fill: currentColor; opacity: .7 }
.x { text-anchor: middle }
.y { text-anchor: end; dominant-baseline: middle }
.grid { stroke: #8884 }
.line, .mark { fill: none; stroke: var(--run); stroke-width: 1.5; stroke-linejoin: round }
.mark { stroke-width: 1; stroke-dasharray: 5 4 }
.run0 { --run: #1f83c9 } .run1 { --run: #e0701a } .run2 { --run: #12a37a }
.run3 { --run: #c86fa6 } .run4 { --run: #b59a00 } .run5 { --run: #888 }
</style>
<h1>Alicorn simulation</h1>
)";

std::string table_html(const SummaryTable& table) {
  const auto cell = [&](std::string_view tag, std::size_t column, std::string_view text) {
    const bool is_figure = table.columns[column].align == Align::Right;
    return fmt::format("<{0}{1}>{2}</{0}>", tag, is_figure ? R"( class="figure")" : "", html_text(text));
  };
  std::string html = "<table>\n<tr>";
  for (std::size_t i = 0; i < table.columns.size(); ++i) html += cell("th", i, table.columns[i].title);
  for (const Row& row : table.rows) {
    html += "</tr>\n<tr>";
    for (std::size_t i = 0; i < row.size(); ++i) html += cell("td", i, row[i]);
  }
  return html + "</tr>\n</table>\n";
}

Chart empty_chart_of(const std::string& resource) {
  if (resource == kVcore) return {.title = "Cores in use", .unit = kMillicoresPerCore};
  if (is_in_bytes(resource)) return {.title = resource + " in use, Gi", .unit = 1 << 30};
  return {.title = resource + " in use"};
}

std::int64_t most_pods_in(const QueueAcrossRuns& queue) {
  std::int64_t most = 0;
  for (const sim::QueueOutcome* run : queue.in_run) {
    if (run != nullptr) most = std::max(most, run->pods_started + run->pods_never_started);
  }
  return most;
}

class ChartSections {
 public:
  explicit ChartSections(const SimulationResults& results) : results_(results) {
    for (const SimulationRun& run : results.runs) end_ = std::max(end_, run.outcome.makespan);
  }

  std::string html() const {
    std::string html =
        "<h2>Over time</h2>\n<p>Each step of a line is a mean. A dashed line is the cluster's capacity, "
        "or a queue's guarantee. A queue includes those below it.</p>\n" +
        legend();
    std::vector<QueueAcrossRuns> queues = queues_across_runs(results_);
    if (queues.size() > kMostQueuesCharted) {
      html +=
          fmt::format("<p>Of {} queues, these are the {} with the most pods.</p>\n", queues.size(), kMostQueuesCharted);
      std::ranges::stable_sort(queues, std::greater(), most_pods_in);
      queues.resize(kMostQueuesCharted);
    }
    for (const QueueAcrossRuns& queue : queues) html += section(queue);
    return html;
  }

 private:
  std::string legend() const {
    std::string html = R"(<p class="legend">)";
    for (std::size_t run = 0; run < results_.runs.size(); ++run) {
      html += fmt::format(R"(<span class="run{}">{}</span> )", run % kRunColours, html_text(results_.runs[run].name));
    }
    return html + "</p>\n";
  }

  std::string section(const QueueAcrossRuns& queue) const {
    Chart waiting = {.title = "Waiting pods"};
    std::set<std::string> resources;
    for (std::size_t run = 0; run < queue.in_run.size(); ++run) {
      if (queue.in_run[run] == nullptr) continue;
      waiting.lines.push_back(line(run, queue.in_run[run]->waiting_pods, 0));
      for (const auto& [resource, series] : queue.in_run[run]->used) resources.insert(resource);
    }
    resources.erase(kPods);
    std::string html =
        fmt::format("<h2>{}</h2>\n<div class=\"charts\">\n{}", html_text(queue.path), chart_html(waiting, end_));
    for (const std::string& resource : resources) html += chart_html(usage_chart(queue, resource), end_);
    return html + "</div>\n";
  }

  Chart usage_chart(const QueueAcrossRuns& queue, const std::string& resource) const {
    Chart chart = empty_chart_of(resource);
    for (std::size_t run = 0; run < queue.in_run.size(); ++run) {
      const sim::QueueOutcome* outcome = queue.in_run[run];
      const sim::Series* used = outcome == nullptr ? nullptr : find_value(outcome->used, resource);
      if (used != nullptr) chart.lines.push_back(line(run, *used, mark_of(*outcome, resource)));
    }
    return chart;
  }

  double mark_of(const sim::QueueOutcome& queue, const std::string& resource) const {
    if (queue.path.contains('.')) {
      const Amount* guaranteed = find_value(queue.guaranteed, resource);
      return guaranteed == nullptr ? 0 : static_cast<double>(*guaranteed);
    }
    const auto& all = results_.runs.front().outcome.resources;
    return std::ranges::find(all, resource, &sim::ResourceOutcome::name)->capacity;
  }

  ChartLine line(std::size_t run, const sim::Series& series, double mark) const {
    const auto& [name, outcome] = results_.runs[run];
    return {.run = run, .name = name, .series = &series, .end = outcome.makespan, .mark = mark};
  }

  const SimulationResults& results_;
  Duration end_{};
};

}  // namespace

std::string simulation_page(const SimulationResults& results) {
  const SimulationSummary summary = summarise(results);
  std::string html = fmt::format("{}<p>{}</p>\n", kPageHead, html_text(summary.headline));
  for (const SummaryTable& table : summary.tables) html += table_html(table);
  for (const std::string& remark : summary.remarks) html += fmt::format("<p>{}</p>\n", html_text(remark));
  return html + ChartSections(results).html() + "</html>\n";
}

}  // namespace alicorn::cli
