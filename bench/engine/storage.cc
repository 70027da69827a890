#include "storage.h"

#include <memory>
#include <utility>

#include "objects.h"

namespace alicorn::bench {
namespace {

constexpr const char* kDisks = "disks";  // The name of the class, and of its driver.
constexpr Amount kDiskBytes = Amount{100} << 30;

template <typename Spec>
Fact seen(Spec spec) {
  return StorageSeen{std::make_shared<const Spec>(std::move(spec))};
}

VolumeTraits disk_traits() { return {.storage_class = kDisks, .access_modes = {"ReadWriteOnce"}, .bytes = kDiskBytes}; }

LabelSelector only(const std::string& node) { return {{.key = kHostLabel, .values = {node}}}; }

VolumeSpec disk_on(const std::string& node, std::string key) {
  return {.key = std::move(key),
          .available = true,
          .offered = disk_traits(),
          .node_affinity = std::vector<NodeSelectorTerm>{{.labels = only(node)}}};
}

Fact capacity_of(const std::string& node, Amount disks) {
  return seen(StorageCapacitySpec{
      .key = "drivers/" + node, .storage_class = kDisks, .nodes = only(node), .largest_volume = disks * kDiskBytes});
}

void bind_to(VolumeSpec volume, ClaimSpec claim, std::vector<Fact>& out) {
  volume.available = false;
  volume.claim = claim.key;
  claim.volume = volume.key;
  claim.bound = true;
  out.push_back(seen(std::move(volume)));
  out.push_back(seen(std::move(claim)));
}

}  // namespace

std::vector<Fact> provisioned_disks(const std::vector<NodeSpec>& nodes) {
  std::vector<Fact> facts = {seen(StorageClassSpec{.key = kDisks, .driver = kDisks, .waits_for_pod = true}),
                             seen(CsiDriverSpec{.key = kDisks, .reports_capacity = true})};
  for (const NodeSpec& node : nodes) {
    facts.push_back(capacity_of(node.name, 20));
    facts.push_back(seen(CsiNodeSpec{.key = node.name, .attach_limits = {{kDisks, 25}}}));
  }
  return facts;
}

std::vector<Fact> local_disks(const std::vector<NodeSpec>& nodes) {
  std::vector<Fact> facts = {seen(StorageClassSpec{.key = kDisks, .waits_for_pod = true})};
  for (const NodeSpec& node : nodes) facts.push_back(seen(disk_on(node.name, "local-" + node.name)));
  return facts;
}

Fact claim_disk(PodSpec& pod) {
  pod.volumes.edit().claims = {{.key = full_name(pod)}};
  return seen(ClaimSpec{.key = full_name(pod), .uid = pod.uid, .wanted = disk_traits()});
}

void bind_claim(const SelectNode& write, std::vector<Fact>& out) {
  VolumeSpec volume = disk_on(write.node, "pvc-" + write.claim->uid);
  volume.csi = {.driver = kDisks, .handle = volume.key};
  bind_to(std::move(volume), *write.claim, out);
  out.push_back(capacity_of(write.node, 19));
}

void bind_claim(const ReserveVolume& write, std::vector<Fact>& out) { bind_to(*write.volume, *write.claim, out); }

}  // namespace alicorn::bench
