#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>

#include "api/metrics/exposition.h"
#include "model/view.h"

namespace alicorn::api {

// Counts the applications that have ended in each queue. A dynamic queue goes with its last application, so a scraper
// would never see that one in the queue's own series.
class FinishedApplications {
 public:
  // Tenants can create queues without end. Past this, the queue in which nothing has ended for longest is forgotten.
  static constexpr std::size_t kMostQueues = 5000;

  void add(const ApplicationRow& finished);
  // A queue that exists starts at zero, so that its first application shows as an increase.
  void expose(const ClusterView& view, Exposition& out) const;

 private:
  struct Counts {
    std::uint64_t completed = 0;
    std::uint64_t failed = 0;
    std::uint64_t last_added = 0;
  };

  std::map<std::string, Counts> by_queue_;
  std::uint64_t added_ = 0;
};

}  // namespace alicorn::api
