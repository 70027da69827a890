#pragma once

#include <set>
#include <string>

#include "engine/engine.h"
#include "harness/test_cluster.h"

// What holds once the faults have stopped and the engine has fallen silent.
namespace alicorn::test {

// Every pod is where the cluster has it, nothing is half done, and every pod that waits says why. `told` has the UIDs
// of the pods that an event has told why.
void expect_nothing_stuck(const Engine& engine, const ClusterView& view, const TestCluster& cluster,
                          const std::set<std::string>& told);

// An engine that starts now counts the same usage.
void expect_same_after_restart(const ClusterView& view, TestCluster cluster);

// For a cluster without pods.
void expect_nothing_left_behind(const ClusterView& view);

}  // namespace alicorn::test
