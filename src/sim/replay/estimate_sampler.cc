#include "sim/replay/estimate_sampler.h"

#include <algorithm>
#include <chrono>
#include <utility>
#include <variant>

#include "sim/forecast/make_forecast.h"

namespace alicorn::sim {

void EstimateSampler::job_submitted(const std::string& id) {
  ++jobs_submitted_;
  newcomers_.insert(id);
}

void EstimateSampler::pod_bound(const PodSpec& pod, Instant now) {
  if (pod.membership->placeholder) return;
  newcomers_.erase(pod.membership->application_id);
  if (const auto expected = expected_.extract(pod.membership->application_id)) {
    errors_.push_back(std::chrono::abs(now - expected.mapped()));
  }
}

void EstimateSampler::sample(const Engine& engine) {
  const auto waiting = std::exchange(newcomers_, {});
  outcome_.jobs_that_waited += std::ssize(waiting);
  if (waiting.empty() || work_done_ * jobs_ >= work_ * jobs_submitted_) return;

  const std::int64_t most_work = work_ / 2;
  const Snapshot snapshot = engine.snapshot(static_cast<std::size_t>(most_work));
  const auto is_new = [&](const PodSpec& pod) { return waiting.contains(pod.membership->application_id); };
  const Forecast forecast = make_forecast(snapshot, {.most_work = most_work, .follows = is_new});
  work_done_ += forecast.work;
  outcome_.sampled += std::ssize(waiting);
  for (const Fact& object : snapshot.objects) {
    const auto* pod = std::get_if<PodSeen>(&object);
    const auto found = pod == nullptr ? forecast.starts.end() : forecast.starts.find(pod->spec->uid);
    if (found == forecast.starts.end() || !found->second) continue;
    const auto [expected, is_first] = expected_.try_emplace(pod->spec->membership->application_id, kNever);
    expected->second = std::min(expected->second, found->second->at);
    if (is_first) ++outcome_.estimated;
  }
}

EstimateOutcome EstimateSampler::finish() {
  outcome_.error = percentiles_of(errors_);
  return outcome_;
}

}  // namespace alicorn::sim
