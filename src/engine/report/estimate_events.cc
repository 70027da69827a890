#include "engine/report/estimate_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <tuple>
#include <utility>

#include "engine/commit/events.h"
#include "engine/report/wait_events.h"

namespace alicorn::engine {
namespace {

constexpr std::size_t kMostEstimatesAtOnce = 100;
constexpr Duration kPausePerEstimate = std::chrono::milliseconds(100);
// A review visits every waiting pod. This keeps it to about a hundredth of a core.
constexpr Duration kPausePerReviewedPod = std::chrono::microseconds(30);

// By a minute, and by a tenth of the wait that is left.
bool has_moved(const StartOrWhyNot& told, const StartOrWhyNot& start, Instant now) {
  if (!told || !start) return told != start;
  const Duration tolerance = std::max<Duration>(std::chrono::minutes(1), (start->at - now) / 10);
  return told->basis != start->basis || std::chrono::abs(start->at - told->at) >= tolerance;
}

}  // namespace

Instant EstimateEvents::next_due() const { return std::max(review_at_, paid_until_); }

void EstimateEvents::post_due(Estimator estimator) {
  std::vector<News> news = review(estimator);
  const std::size_t posted = std::min(news.size(), kMostEstimatesAtOnce);
  std::ranges::partial_sort(news, news.begin() + static_cast<std::ptrdiff_t>(posted), {},
                            [](const News& item) { return std::tie(item.rank, item.serial); });
  for (std::size_t i = 0; i < posted; ++i) post(news[i]);
  if (posted < news.size()) review_at_ = state_.now();
  paid_until_ += kPausePerEstimate * static_cast<Duration::rep>(posted);
}

std::vector<EstimateEvents::News> EstimateEvents::review(Estimator& estimator) {
  const auto told_before = std::exchange(told_, {});
  std::vector<News> news;
  absl::flat_hash_map<std::string, std::size_t> applications_by_namespace;
  review_at_ = kNever;
  paid_until_ = state_.now();
  for (const Application* application : state_.applications().by_id()) {
    if (application->pending.empty()) continue;
    const std::size_t news_before = news.size();
    std::size_t& applications_before = applications_by_namespace[application->namespace_name()];
    for (const Pod* pod : application->pods) {
      const std::optional<StartEstimate> estimate = estimator.of(*pod);
      if (!estimate) continue;
      paid_until_ += kPausePerReviewedPod;
      Told told;
      if (const auto found = told_before.find(pod->serial); found != told_before.end())
        told = told_.insert(*found).first->second;
      if (const Instant due = due_at(told, estimate->start); due > state_.now()) {
        review_at_ = std::min(review_at_, due);
      } else {
        news.push_back({applications_before + news.size() - news_before, pod->serial, pod, *estimate});
      }
    }
    if (news.size() > news_before) ++applications_before;
  }
  return news;
}

// In a busy cluster an estimate can move all the time, so the pause after each event doubles.
Instant EstimateEvents::due_at(const Told& told, const StartOrWhyNot& start) const {
  constexpr int kMostDoublings = 9;
  if (!start && start.error() == NoEstimate::NotYet) return kNever;
  if (!has_moved(told.start, start, state_.now())) return told.at + WaitEvents::kRenewal;
  return told.at + std::chrono::seconds(1 << std::min(told.times, kMostDoublings));
}

void EstimateEvents::post(const News& news) {
  const auto& [start, as_of, place, in_line] = news.estimate;
  const std::string note = fmt::format("{}; it is {} of {} in line in {}", describe(start), place, in_line,
                                       news.pod->application->queue->path);
  out_.emplace_back(pod_event(*news.pod->spec, EventType::Normal, "StartEstimate", note, state_.now()));
  Told& told = told_[news.serial];
  told = {.start = start, .at = state_.now(), .times = told.times + 1};
  review_at_ = std::min(review_at_, state_.now() + WaitEvents::kRenewal);
}

}  // namespace alicorn::engine
