#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/laws/naive_rules.h"
#include "model/view.h"

// What room and quota a pod has, worked out from the pods in a view and from none of the engine's totals.
namespace alicorn::test {

Amount amount_of(const ResourceMap& amounts, const std::string& resource);
bool is_below(const std::string& path, const QueueRow& queue);
// From the leaf up to the root.
std::vector<const QueueRow*> path_of(const ClusterView& view, const ApplicationRow& application);
bool is_leaving(const PodRow& pod);
bool is_nominated_for(NominationKind kind, const PodRow& pod);
// The pods that share the pod's nomination. Without one, the pod alone.
std::vector<const PodRow*> unit_of(const PodRow& pod, const ClusterView& view);
// The lowest among those pods.
std::int32_t priority_of_unit(const PodRow& pod, const ClusterView& view);
ResourceMap size_of(const std::vector<const PodRow*>& pods);

// Other pods see a pod that waits for its victims as if it were there already, and no placeholder that it replaces.
void put_nominees_in_place(ClusterView& view);

// Says whether the hold that this pod is in, or another scheduler's nomination of it, must be left alone.
using HoldTest = std::function<bool(const PodSpec& holder, const PodRow* row)>;
// As the documentation has it, for a single pod that holds nothing and is about to start.
HoldTest holds_that_bind(const PodRow& pod, const ClusterView& view);

// Both are for a view with the nominees in place.
bool naively_fits_node(const ClusterView& view, const Heard& heard, const PodSpec& pod, RowIndex node,
                       const HoldTest& binds);
bool naively_fits_limits(const ClusterView& view, RowIndex application, const ResourceMap& size, const HoldTest& binds);

}  // namespace alicorn::test
