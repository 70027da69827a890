#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/node.h"
#include "model/pod.h"

namespace alicorn::bench {

constexpr const char* kNamespace = "batch";
constexpr const char* kHostLabel = "kubernetes.io/hostname";
constexpr const char* kZoneLabel = "topology.kubernetes.io/zone";
constexpr const char* kRackLabel = "rack";
constexpr const char* kApplicationLabel = "applicationId";

constexpr std::size_t kNodesPerRack = 16;

// Each has 4 GiB a core. They are spread over three zones, and fill one rack after another.
std::vector<NodeSpec> make_nodes(std::size_t count, Amount cores);

// It asks for one core and 4 GiB. Pods of one application have one user, of a hundred.
PodSpec make_pod(std::size_t number, std::size_t application, std::string queue);
// One of twelve sizes, from half a core to two, drawn by the number.
void give_mixed_size(PodSpec& pod, std::size_t number);

// For a pod from make_pod(): so many times its size.
void give_cores(PodSpec& pod, Amount cores);
void join_pod_group(PodSpec& pod, std::size_t rank, std::size_t members, const TopologyRequest& topology = {});
PodSelector own_application(const PodSpec& pod);

// The leaves root.q0, root.q1 and so on. The partition's further lines, and each leaf's further members, are in YAML.
std::string flat_queues(std::size_t count, const std::string& of_partition = "", const std::string& of_leaf = "");
std::string flat_leaf(std::size_t index);

// Ten queues, with ten below each and ten leaves below each of those. Every leaf has a limit for each user.
std::string deep_queues();
std::string deep_leaf(std::size_t index);

}  // namespace alicorn::bench
