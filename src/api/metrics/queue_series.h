#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "api/metrics/exposition.h"
#include "model/view.h"

namespace alicorn::api {

// What a view says of each queue. It remembers a queue's amounts, so that they fall to 0 and do not vanish.
class QueueSeries {
 public:
  // Pods may ask for resources of any name. Past this many in one queue, amounts do vanish.
  static constexpr std::size_t kMostRemembered = 500;

  // From any thread.
  void expose(const ClusterView& view, Exposition& out);

 private:
  using Shown = std::set<std::pair<std::string_view, std::string>>;  // A state and a resource.

  static void expose_amounts(const QueueRow& queue, Shown& shown, Exposition& out);

  std::mutex mutex_;
  std::map<std::string, Shown> shown_by_queue_;
};

}  // namespace alicorn::api
