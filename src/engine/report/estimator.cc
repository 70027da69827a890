#include "engine/report/estimator.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "engine/queueing/sort_keys.h"
#include "model/forecast.h"

namespace alicorn::engine {
namespace {

bool awaits_start(const Pod& pod) {
  return pod.application != nullptr && pod.node == nullptr && !pod.is_placeholder() && !pod.is_leaving();
}

bool is_sooner(const StartOrWhyNot& a, const StartOrWhyNot& b) {
  if (a.has_value() != b.has_value()) return a.has_value();
  return a ? *a < *b : a.error() < b.error();
}

}  // namespace

std::optional<StartEstimate> Estimator::of(const Pod& pod) {
  if (state_.standing_by() || !awaits_start(pod)) return std::nullopt;
  return with_place(*pod.application, start_of(pod));
}

std::optional<StartEstimate> Estimator::of(const Application& application) {
  if (state_.standing_by() || application.pending.empty()) return std::nullopt;
  std::optional<StartOrWhyNot> first;
  for (const Pod* pod : application.pods) {
    if (!awaits_start(*pod)) continue;
    const StartOrWhyNot start = start_of(*pod);
    if (!first || is_sooner(start, *first)) first = start;
  }
  return first ? std::optional(with_place(application, *first)) : std::nullopt;
}

StartOrWhyNot Estimator::start_of(const Pod& pod) const {
  if (pod.application->queue->properties.paused) return std::unexpected(NoEstimate::Paused);
  if (forecast_ == nullptr) return std::unexpected(NoEstimate::NotYet);
  const auto found = forecast_->starts.find(pod.spec->uid);
  if (found == forecast_->starts.end()) return std::unexpected(forecast_->of_others);
  StartOrWhyNot start = found->second;
  if (start) start->at = std::max(start->at, state_.now());
  return start;
}

StartEstimate Estimator::with_place(const Application& application, const StartOrWhyNot& start) {
  const auto [line, is_new] = lines_.try_emplace(application.queue);
  Places& places = line->second;
  if (is_new) {
    std::vector<std::pair<ApplicationKey, const Application*>> waiting;
    for (const Application* other : application.queue->applications) {
      if (!other->pending.empty()) waiting.emplace_back(sort_key(*other), other);
    }
    std::ranges::sort(waiting, [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [key, other] : waiting) places.emplace(other, places.size() + 1);
  }
  // A pod that is backing off is not pending, and its application may be out of the line until it is.
  const std::size_t place = places.try_emplace(&application, places.size() + 1).first->second;
  return {.start = start,
          .as_of = forecast_ != nullptr ? std::optional(forecast_->as_of) : std::nullopt,
          .place = place,
          .in_line = places.size()};
}

}  // namespace alicorn::engine
