#include "daemon/cluster/throttle.h"

#include <algorithm>
#include <cmath>

namespace alicorn::cluster {

Throttle::Throttle(std::size_t widest, std::optional<RateLimit> limit)
    : widest_(static_cast<double>(widest)), window_(widest_), window_after_pause_(widest_) {
  if (!limit) return;
  per_token_ = Duration(std::chrono::seconds(1)) / limit->per_second;
  burst_allowance_ = per_token_ * (limit->burst - 1);
}

kube::Moment Throttle::next_start() const { return std::max(paused_until_, bucket_full_at_ - burst_allowance_); }

void Throttle::started(kube::Moment now) { bucket_full_at_ = std::max(bucket_full_at_, now) + per_token_; }

void Throttle::answered(kube::Moment now) {
  backoff_.reset();
  if (now < paused_until_) return;
  window_ = std::min(widest_, window_after_pause_ * std::exp2((now - paused_until_) / kDoublingTime));
}

void Throttle::pushed_back(kube::Moment now, Duration retry_after, double jitter) {
  if (now < paused_until_) {  // The request was already in flight, and reports the same overload.
    paused_until_ = std::max(paused_until_, now + std::min(retry_after, kube::Backoff::kLongestPause));
    return;
  }
  window_ = window_after_pause_ = std::max(1.0, window_ / 2);
  paused_until_ = now + backoff_.next(jitter, retry_after);
}

}  // namespace alicorn::cluster
