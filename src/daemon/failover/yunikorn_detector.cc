#include "daemon/failover/yunikorn_detector.h"

#include "codec/decode.h"

namespace alicorn::failover {

kube::WatchHandlers YuniKornDetector::wrap_handlers(kube::WatchHandlers pods) {
  pods.on_list_started = [this, next = std::move(pods.on_list_started)] {
    next();
    listed_.clear();
  };
  pods.on_synced = [this, next = std::move(pods.on_synced)] {
    next();
    has_synced_ = true;
    pods_ = listed_;
    on_change_();
  };
  pods.on_seen = [this, next = std::move(pods.on_seen)](const simdjson::dom::element& pod) {
    next(pod);
    const auto name = codec::decode_yunikorn_scheduler(pod, namespace_name_);
    if (name && codec::has_ended(pod)) {
      forget(*name);
    } else if (name) {
      listed_.insert(*name);
      if (pods_.insert(*name).second) on_change_();
    }
  };
  pods.on_deleted = [this, next = std::move(pods.on_deleted)](const simdjson::dom::element& pod) {
    next(pod);
    if (const auto name = codec::decode_yunikorn_scheduler(pod, namespace_name_)) forget(*name);
  };
  return pods;
}

void YuniKornDetector::forget(const std::string& pod_name) {
  listed_.erase(pod_name);
  if (pods_.erase(pod_name) != 0) on_change_();
}

}  // namespace alicorn::failover
