#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <optional>

#include "engine/state/state.h"
#include "model/start_estimate.h"

namespace alicorn {
struct Forecast;
}

namespace alicorn::engine {

// Joins the latest forecast, if any, with the present order. Valid while the state stands still.
class Estimator {
 public:
  Estimator(const State& state, const Forecast* forecast) : state_(state), forecast_(forecast) {}

  // Unset for what does not wait for a node, for a placeholder, and while another scheduler is at work.
  std::optional<StartEstimate> of(const Pod& pod);
  std::optional<StartEstimate> of(const Application& application);

 private:
  using Places = absl::flat_hash_map<const Application*, std::size_t>;

  StartOrWhyNot start_of(const Pod& pod) const;
  StartEstimate with_place(const Application& application, const StartOrWhyNot& start);

  const State& state_;
  const Forecast* forecast_;
  absl::flat_hash_map<const Queue*, Places> lines_;
};

}  // namespace alicorn::engine
