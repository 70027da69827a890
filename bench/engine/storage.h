#pragma once

#include <string>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::bench {

// One storage class of disks that belong to a node. Its claims wait for their first pod.

// With a driver that provisions the disks, and reports how large they can be on each node.
std::vector<Fact> provisioned_disks(const std::vector<NodeSpec>& nodes);
// With one disk on each node, made beforehand.
std::vector<Fact> local_disks(const std::vector<NodeSpec>& nodes);

// Names a new claim in the pod.
Fact claim_disk(PodSpec& pod);

// What the provisioner and the volume controller do after these writes.
void bind_claim(const SelectNode& write, std::vector<Fact>& out);
void bind_claim(const ReserveVolume& write, std::vector<Fact>& out);

}  // namespace alicorn::bench
