#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "model/pod.h"

namespace alicorn::plan {

// The IDs that the scheduler shows, which are not those on the pods where two applications gave the same one.
struct ApplicationIds {
  absl::flat_hash_map<std::string, std::string> by_pod_uid;

  const std::string& of(const PodSpec& pod) const {
    const auto found = by_pod_uid.find(pod.uid);
    return found != by_pod_uid.end() ? found->second : pod.membership->application_id;
  }
};

}  // namespace alicorn::plan
