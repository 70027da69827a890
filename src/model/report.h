#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "model/cause.h"
#include "model/record.h"
#include "model/view.h"

namespace alicorn {

// What happened in one step, for the event log, the metrics and the log.
struct Report {
  struct Placement {
    SharedText queue;
    Cause last_cause = Cause::Order;
    Duration waited{};  // Since the pod was created.
  };

  std::vector<Record> records;
  std::vector<Placement> placements;
  std::vector<Duration> bind_latencies;  // From the decision to the API server's word.
  std::vector<std::shared_ptr<const ApplicationRow>> finished;
};

}  // namespace alicorn
