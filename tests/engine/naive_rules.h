#pragma once

#include "model/view.h"

namespace alicorn::test {

// Every hard constraint but resources, worked out for one pod and one node from nothing but the specs.
bool naively_admits(const ClusterView& view, const PodSpec& pod, const NodeSpec& node);

}  // namespace alicorn::test
