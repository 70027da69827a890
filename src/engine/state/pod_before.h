#pragma once

#include "engine/state/application.h"
#include "engine/state/node.h"

namespace alicorn::engine {

// The node that YuniKorn's records call reserved for the pod, if any.
inline const Node* reserved_node_of(const Pod& pod) {
  const bool reserves = pod.is_nominated_for(NominationKind::Hold) || pod.is_nominated_for(NominationKind::Preemption);
  return reserves ? pod.nominated_node : nullptr;
}

// Where a pod was counted, before a change.
struct PodBefore {
  explicit PodBefore(const Pod& pod)
      : application(pod.application),
        node(pod.node),
        reserved(reserved_node_of(pod)),
        size(pod.size),
        was_leaving(pod.is_leaving()),
        was_in_minimum(pod.in_minimum) {}

  bool is_allocation() const { return application != nullptr && node != nullptr; }
  bool is_same_allocation(const Pod& pod) const { return application == pod.application && node == pod.node; }

  Application* application;
  const Node* node;
  const Node* reserved;
  Size size;
  bool was_leaving;
  bool was_in_minimum;
};

}  // namespace alicorn::engine
