#include <algorithm>
#include <set>

#include "harness/laws/naive_rules.h"

namespace alicorn::test {

namespace {

// Random volumes all have the driver "csi", and use only the current zone label.
struct NaiveVolumes {
  const ClusterView& view;
  const StorageObjects& storage;
  const PodSpec& pod;
  const NodeSpec& node;

  bool is_here(const PodRow& row) const { return row.node && view.nodes[*row.node].spec.get() == &node; }

  bool clashes_with(const PodRow& row) const {
    for (const ClaimUse& use : pod.volumes->claims) {
      const bool exclusive =
          storage.find<ClaimSpec>(use.key)->wanted.access_modes == std::vector<std::string>{"ReadWriteOncePod"};
      if (row.node && exclusive && std::ranges::count(row.spec->volumes->claims, use.key, &ClaimUse::key) != 0)
        return true;
    }
    for (const InlineDisk& ours : pod.volumes->disks) {
      for (const InlineDisk& theirs : row.spec->volumes->disks) {
        if (is_here(row) && ours.identity == theirs.identity && !(ours.shareable && theirs.shareable)) return true;
      }
    }
    return false;
  }

  void add_attached(const PodSpec& user, std::set<std::string>& names) const {
    for (const ClaimUse& use : user.volumes->claims) {
      const auto* claim = storage.find<ClaimSpec>(use.key);
      if (claim == nullptr) continue;
      const auto* storage_class = storage.find<StorageClassSpec>(claim->wanted.storage_class);
      if (storage.find<VolumeSpec>(claim->volume) != nullptr) {
        names.insert(claim->volume);
      } else if (storage_class != nullptr && storage_class->driver == "csi") {
        names.insert(claim->key);
      }
    }
  }

  bool exceeds_attach_limit() const {
    const auto* limits = storage.find<CsiNodeSpec>(node.name);
    if (limits == nullptr) return false;
    std::set<std::string> names;
    for (const PodRow& row : view.pods) {
      if (is_here(row)) add_attached(*row.spec, names);
    }
    std::set<std::string> with_lingering = names;
    for (const AttachmentSpec* attachment : storage.all<AttachmentSpec>()) {
      if (attachment->node == node.name && storage.find<VolumeSpec>(attachment->volume) != nullptr)
        with_lingering.insert(attachment->volume);
    }
    const std::size_t before = names.size();
    add_attached(pod, names);
    const std::size_t added = names.size() - before;
    return added > 0 && std::cmp_greater(with_lingering.size() + added, *find_value(limits->attach_limits, "csi"));
  }

  bool reaches_bound(const ClaimSpec& claim) const {
    const auto* volume = storage.find<VolumeSpec>(claim.volume);
    if (volume == nullptr || !any_holds(volume->node_affinity, node)) return false;
    const std::string* wanted = find_value(volume->labels, "topology.kubernetes.io/zone");
    const std::string* zone = find_value(node.labels, "topology.kubernetes.io/zone");
    return wanted == nullptr || zone == nullptr || wanted->contains(*zone);
  }

  bool can_provision(const ClaimSpec& claim) const {
    const auto* storage_class = storage.find<StorageClassSpec>(claim.wanted.storage_class);
    if (storage_class->driver.empty() || !any_holds(storage_class->allowed_topologies, node)) return false;
    const auto* driver = storage.find<CsiDriverSpec>(storage_class->driver);
    return driver == nullptr || !driver->reports_capacity ||
           std::ranges::any_of(storage.all<StorageCapacitySpec>(), [&](const StorageCapacitySpec* capacity) {
             return capacity->storage_class == storage_class->key && capacity->largest_volume >= claim.wanted.bytes &&
                    all_hold(capacity->nodes, node.labels);
           });
  }

  const VolumeSpec* match(const ClaimSpec& claim, const std::set<std::string>& taken) const {
    const VolumeSpec* smallest = nullptr;
    for (const VolumeSpec* volume : storage.all<VolumeSpec>()) {
      const VolumeTraits& offered = volume->offered;
      if (offered.storage_class != claim.wanted.storage_class || offered.bytes < claim.wanted.bytes) continue;
      const bool reachable = any_holds(volume->node_affinity, node);
      if (volume->claim == claim.key && (volume->claim_uid.empty() || volume->claim_uid == claim.uid))
        return reachable ? volume : nullptr;
      const bool is_free = volume->claim.empty() && volume->available && !taken.contains(volume->key);
      const bool suits = reachable && std::ranges::includes(offered.access_modes, claim.wanted.access_modes);
      if (is_free && suits && (smallest == nullptr || offered.bytes < smallest->offered.bytes)) smallest = volume;
    }
    return smallest;
  }

  // A volume's name, or "" to provision one.
  std::optional<std::string> choose(const ClaimSpec& claim, std::set<std::string> taken) const {
    std::string selected = claim.selected_node;
    for (const PodRow& row : view.pods) {
      for (const auto& [other, volume, follows] : row.awaited_volumes) {
        taken.insert(volume);
        if (other != claim.key) continue;
        if (const auto* promised = storage.find<VolumeSpec>(volume)) {
          return any_holds(promised->node_affinity, node) ? std::optional(volume) : std::nullopt;
        }
        if (selected.empty()) selected = view.nodes[*row.node].spec->name;
      }
    }
    if (const VolumeSpec* volume = selected.empty() ? match(claim, taken) : nullptr) return volume->key;
    return (selected.empty() || selected == node.name) && can_provision(claim) ? std::optional("") : std::nullopt;
  }
};

bool is_usable(const ClaimSpec* claim, const StorageObjects& storage) {
  if (claim == nullptr || claim->deleting) return false;
  const auto* storage_class = storage.find<StorageClassSpec>(claim->wanted.storage_class);
  return claim->bound || (storage_class != nullptr && storage_class->waits_for_pod);
}

}  // namespace

std::optional<std::vector<VolumeChoice>> naive_volumes(const ClusterView& view, const StorageObjects& storage,
                                                       const PodSpec& pod, const NodeSpec& node) {
  std::vector<VolumeChoice> choices;
  if (pod.volumes == VolumeNeeds()) return choices;
  std::vector<const ClaimSpec*> claims;
  for (const ClaimUse& use : pod.volumes->claims) {
    if (!is_usable(claims.emplace_back(storage.find<ClaimSpec>(use.key)), storage)) return std::nullopt;
  }
  const NaiveVolumes volumes{.view = view, .storage = storage, .pod = pod, .node = node};
  const auto clashes = [&](const PodRow& row) { return volumes.clashes_with(row); };
  if (std::ranges::any_of(view.pods, clashes) || volumes.exceeds_attach_limit()) return std::nullopt;

  std::ranges::stable_sort(claims, {}, [](const ClaimSpec* claim) { return claim->wanted.bytes; });
  std::set<std::string> taken;
  for (const ClaimSpec* claim : claims) {
    if (claim->bound && !volumes.reaches_bound(*claim)) return std::nullopt;
    if (claim->bound) continue;
    const std::optional<std::string> volume = volumes.choose(*claim, taken);
    if (!volume) return std::nullopt;
    taken.insert(*volume);
    choices.push_back({.claim = claim->key, .volume = *volume});
  }
  return choices;
}

}  // namespace alicorn::test
