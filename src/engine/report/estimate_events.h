#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/report/estimator.h"
#include "model/effects.h"

namespace alicorn::engine {

// Posts each waiting pod's estimate as an event, and again when it has moved materially. The rate is bounded, and
// namespaces and applications take turns.
class EstimateEvents {
 public:
  EstimateEvents(State& state, Effects& out) : state_(state), out_(out) {}

  void forecast_changed() { review_at_ = state_.now(); }
  void post_due(Estimator estimator);
  Instant next_due() const;

 private:
  struct Told {
    StartOrWhyNot start = std::unexpected(NoEstimate::NotYet);
    Instant at;
    int times = 0;
  };
  struct News {
    std::size_t rank = 0;
    std::uint64_t serial = 0;
    const Pod* pod = nullptr;
    StartEstimate estimate;
  };

  std::vector<News> review(Estimator& estimator);
  Instant due_at(const Told& told, const StartOrWhyNot& start) const;
  void post(const News& news);

  State& state_;
  Effects& out_;
  absl::flat_hash_map<std::uint64_t, Told> told_;  // By the pod's serial.
  Instant review_at_ = kNever;
  Instant paid_until_;
};

}  // namespace alicorn::engine
