#pragma once

#include "engine/state/application.h"
#include "engine/state/node.h"

namespace alicorn::engine {

// Where a pod was counted, before a change.
struct PodBefore {
  explicit PodBefore(const Pod& pod)
      : application(pod.application),
        node(pod.node),
        reserved(pod.nomination && pod.nomination->kind != NominationKind::Swap ? pod.nomination->node : nullptr),
        size(pod.size) {}

  bool is_allocation() const { return application != nullptr && node != nullptr; }
  bool is_same_allocation(const Pod& pod) const { return application == pod.application && node == pod.node; }

  Application* application;
  const Node* node;
  const Node* reserved;
  Size size;
};

}  // namespace alicorn::engine
