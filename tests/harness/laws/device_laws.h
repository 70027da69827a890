#pragma once

#include "harness/laws/heard.h"
#include "harness/test_cluster.h"
#include "model/view.h"

// These judge by the cluster as it really is, however far behind the engine may be.
namespace alicorn::test {

// After a write has landed: no device is given twice, and no running pod loses its own.
void expect_lawful_claim(const SetClaimStatus& write, const TestCluster& cluster);
// After a bind has landed: each of the pod's claims lists it.
void expect_claims_reserved(const Bind& bind, const TestCluster& cluster);
// No pod that waits has devices, and none waits for devices that are there.
void expect_devices_at_rest(const ClusterView& view, const TestCluster& cluster, const Heard& heard);

}  // namespace alicorn::test
