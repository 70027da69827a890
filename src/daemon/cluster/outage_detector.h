#pragma once

#include <algorithm>
#include <chrono>
#include <optional>
#include <string>
#include <utility>

#include "api/outage.h"
#include "base/time.h"
#include "kube/transport.h"

namespace alicorn::cluster {

// Decides, from the results of probes and watches, whether the replica is cut off from the API server.
class OutageDetector {
 public:
  // Shorter trouble is routine, as when one of several API servers restarts.
  static constexpr Duration kShortestOutage = std::chrono::seconds(10);
  // A watch on a quiet collection says nothing when it works, so a retry that has not failed by then has succeeded.
  static constexpr Duration kRetryTime = std::chrono::seconds(2);

  // The steady time measures, and the time of day is reported.
  struct Now {
    kube::Moment steady;
    Instant of_day;
  };

  explicit OutageDetector(Now now) : last_contact_(now) {}

  void probe_succeeded(Now now) {
    if (now.steady < watches_resume_) return;  // The server answers, but a watch has yet to catch up.
    last_contact_ = now;
    outage_.reset();
  }

  void probe_failed(kube::Moment now, std::string cause) {
    if (without_contact_for(now) >= kShortestOutage) outage_ = {last_contact_.of_day, std::move(cause)};
  }

  // A list or watch has failed, and will be tried again after the pause.
  void watch_failed(kube::Moment now, Duration pause, std::string cause) {
    watches_resume_ = std::max(watches_resume_, now + pause + kRetryTime);
    probe_failed(now, std::move(cause));
  }

  const std::optional<api::Outage>& outage() const { return outage_; }
  Duration without_contact_for(kube::Moment now) const { return now - last_contact_.steady; }

 private:
  Now last_contact_;
  kube::Moment watches_resume_;
  std::optional<api::Outage> outage_;
};

}  // namespace alicorn::cluster
