#pragma once

#include <functional>
#include <set>
#include <string>
#include <utility>

#include "kube/list_watch.h"

namespace alicorn::failover {

// Finds the pods of one namespace that run YuniKorn's scheduler. YuniKorn takes no Lease, and an upgrade or a rollback
// runs both schedulers for a while.
class YuniKornDetector {
 public:
  YuniKornDetector(std::string namespace_name, std::function<void()> on_change)
      : namespace_name_(std::move(namespace_name)), on_change_(std::move(on_change)) {}

  // Wraps the handlers of the pod watch, so that the detector sees every pod that has not ended.
  kube::WatchHandlers wrap_handlers(kube::WatchHandlers pods);

  bool has_synced() const { return has_synced_; }
  const std::set<std::string>& pods() const { return pods_; }

 private:
  void forget(const std::string& pod_name);

  std::string namespace_name_;
  std::function<void()> on_change_;
  bool has_synced_ = false;
  std::set<std::string> pods_;
  std::set<std::string> listed_;  // The pods seen since the latest list began.
};

}  // namespace alicorn::failover
