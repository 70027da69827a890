#include "api/browse/timeline_bars.h"

#include <algorithm>
#include <functional>
#include <map>
#include <tuple>
#include <utility>

#include "api/browse/answers.h"

namespace alicorn::api::browse {
namespace {

// Sums bars that agree in their kind, their application, and what is known of their times.
class BarSums {
 public:
  void add(const TimelineBar& bar) {
    const auto basis_of = [](const auto& time) { return time ? std::optional(time->basis) : std::nullopt; };
    const auto [entry, is_new] =
        sums_.try_emplace({bar.kind, bar.application, basis_of(bar.start), basis_of(bar.end)}, bar);
    if (is_new) return;
    TimelineBar& sum = entry->second;
    if (!bar.application) sum.applications += bar.applications;
    sum.pods += bar.pods;
    sum.amount = saturating_add(sum.amount, bar.amount);
    sum.start = std::min(sum.start, bar.start);
    sum.end = std::max(sum.end, bar.end);
  }

  void append_to(std::vector<TimelineBar>& bars) const {
    for (const auto& [key, bar] : sums_) bars.push_back(bar);
  }

 private:
  using Basis = std::optional<TimeBasis>;
  std::map<std::tuple<BarKind, std::optional<RowIndex>, Basis, Basis>, TimelineBar> sums_;
};

TimelineBar bar_of(const PodRow& pod, std::string_view resource, Instant now) {
  TimelineBar bar = {.application = pod.application,
                     .applications = pod.application ? 1U : 0U,
                     .pods = 1,
                     .amount = amount_in(*pod.spec->requests, resource)};
  if (pod.node) {
    if (pod.backfilled) bar.kind = BarKind::Backfilled;
    if (pod.spec->membership->placeholder) bar.kind = BarKind::Placeholders;
    if (!pod.spec->ours) bar.kind = BarKind::Foreign;
    bar.start = ExpectedStart{.at = pod.placed_at};
    bar.end = pod.expected_end;
  } else {
    bar.kind = BarKind::Planned;
    bar.start = planned_start_of(pod, now);
    if (bar.start && pod.run_limit) bar.end = ExpectedEnd{bar.start->at + *pod.run_limit, bar.start->basis};
  }
  return bar;
}

bool is_lit(const ClusterView& view, const TimelineBar& bar, std::string_view lit) {
  return bar.application && view.applications[*bar.application].id == lit;
}

void sum_smaller_jobs(const ClusterView& view, std::string_view lit, std::vector<TimelineBar>& bars) {
  if (bars.size() <= kMostJobsInRow) return;
  std::ranges::stable_sort(bars, std::greater(), [&](const TimelineBar& bar) {
    return std::tuple(is_lit(view, bar, lit), bar.kind == BarKind::Planned, bar.amount);
  });
  BarSums rest;
  for (TimelineBar& bar : std::span(bars).subspan(kMostJobsInRow)) {
    bar.application.reset();
    rest.add(bar);
  }
  bars.resize(kMostJobsInRow);
  rest.append_to(bars);
}

}  // namespace

std::optional<ExpectedStart> planned_start_of(const PodRow& pod, Instant now) {
  if (!pod.nomination) return std::nullopt;
  if (pod.nomination->kind != NominationKind::Hold) return ExpectedStart{.at = now};
  const std::optional<ExpectedEnd>& ready = pod.nomination->planned_start;
  return ready ? std::optional(ExpectedStart{std::max(ready->at, now), ready->basis}) : std::nullopt;
}

std::vector<TimelineBar> bars_on(const ClusterView& view, std::span<const RowIndex> nodes, std::string_view resource,
                                 std::string_view lit) {
  BarSums sums;
  const auto add = [&](RowIndex pod) {
    const TimelineBar bar = bar_of(view.pods[pod], resource, view.now);
    if (bar.amount > 0 || is_lit(view, bar, lit)) sums.add(bar);
    return bar.amount;
  };
  for (const RowIndex index : nodes) {
    const NodeRow& node = view.nodes[index];
    Amount hidden = taken_on(node, resource);
    for (const RowIndex pod : node.pods) hidden = std::max<Amount>(hidden - add(pod), 0);
    if (hidden > 0) sums.add({.kind = BarKind::Hidden, .amount = hidden});
    for (const RowIndex pod : node.nominees) {
      // A member that takes over a placeholder is already drawn as that placeholder.
      if (view.pods[pod].nomination->kind != NominationKind::Swap) add(pod);
    }
  }
  std::vector<TimelineBar> bars;
  sums.append_to(bars);
  sum_smaller_jobs(view, lit, bars);
  return bars;
}

}  // namespace alicorn::api::browse
