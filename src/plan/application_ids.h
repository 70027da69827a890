#pragma once

#include <absl/container/flat_hash_map.h>

#include <string>

#include "model/pod.h"

namespace alicorn::plan {

// The application IDs that the scheduler shows. They differ from the pods' own where two applications gave the same ID.
struct ApplicationIds {
  absl::flat_hash_map<std::string, std::string> by_pod_uid;

  const std::string& of(const PodSpec& pod) const {
    const auto found = by_pod_uid.find(pod.uid);
    return found != by_pod_uid.end() ? found->second : pod.membership->application_id;
  }
};

}  // namespace alicorn::plan
