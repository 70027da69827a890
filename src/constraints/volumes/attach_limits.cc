#include "constraints/volumes/attach_limits.h"

#include <algorithm>
#include <utility>

namespace alicorn::constraints {

void AttachLimits::apply(const Move& move) {
  Load& load = loads_[move.node];
  apply_to(load, move);
  if (load.pods.empty()) loads_.erase(move.node);
  if (move.pods < 0) return;
  CsiVolumes brought;
  add_volumes(*move.constraints->volumes, brought);
  for (const CsiVolume& volume : brought) {
    if (!watched_.contains(volume)) continue;
    ++watched_.intern(volume).attached();
    ++arrivals_;
  }
}

void AttachLimits::apply_to(Load& load, const Move& move) {
  const VolumeNeeds* needs = &*move.constraints->volumes;
  if (move.pods > 0) {
    load.pods.push_back(needs);
  } else {
    load.pods.erase(std::ranges::find(load.pods, needs));
  }
  load.as_of = 0;
}

void AttachLimits::add_volumes(const VolumeNeeds& needs, CsiVolumes& volumes) const {
  volumes.insert(needs.inline_attachments.begin(), needs.inline_attachments.end());
  for (const ClaimUse& use : needs.claims) {
    const ClaimSpec* claim = storage_.claims().find(use.key);
    if (claim == nullptr) continue;
    if (const VolumeSpec* volume = storage_.volumes().find(claim->volume)) {
      if (volume->csi) volumes.insert(*volume->csi);
    } else if (const StorageClassSpec* storage_class = storage_.classes().find(claim->wanted.storage_class)) {
      volumes.insert({.driver = storage_class->driver, .handle = "the claim " + claim->key});  // Yet to be made.
    }
  }
}

const AttachLimits::CsiVolumes& AttachLimits::volumes_of(Load& load) const {
  if (std::exchange(load.as_of, storage_.changes()) != storage_.changes()) {
    load.volumes.clear();
    for (const VolumeNeeds* needs : load.pods) add_volumes(*needs, load.volumes);
  }
  return load.volumes;
}

bool AttachLimits::is_over(const CsiNodeSpec& node, const CsiVolumes& in_use, const CsiVolumes& wanted) const {
  // A volume whose pod has gone keeps its place until it is detached.
  CsiVolumes lingering;
  for (const AttachmentSpec* attachment : storage_.attachments().in_group(node.key)) {
    const VolumeSpec* volume = storage_.volumes().find(attachment->volume);
    if (volume != nullptr && volume->csi && !in_use.contains(*volume->csi)) lingering.insert(*volume->csi);
  }
  return std::ranges::any_of(node.attach_limits, [&](const auto& limit) {
    const auto count = [&](const CsiVolumes& volumes) {
      return std::ranges::count(volumes, limit.first, &CsiVolume::driver);
    };
    const auto added = std::ranges::count_if(
        wanted, [&](const CsiVolume& volume) { return volume.driver == limit.first && !in_use.contains(volume); });
    return added > 0 && count(in_use) + count(lingering) + added > limit.second;
  });
}

NodeCheck AttachLimits::prepare(const Candidate& pod, const Trial& trial) {
  CsiVolumes wanted;
  add_volumes(*pod.constraints.volumes, wanted);
  std::vector<WatchedVolume> watched(wanted.size());
  std::ranges::transform(wanted, watched.begin(), [&](const CsiVolume& volume) { return watched_.intern(volume); });
  pod.counters.volumes = std::move(watched);
  if (wanted.empty()) return {};
  return [this, &trial, wanted = std::move(wanted)](NodeId node) -> std::optional<Reason> {
    const CsiNodeSpec* limits = storage_.csi_nodes().find(nodes_.spec_of(node)->name);
    if (limits == nullptr || limits->attach_limits.empty()) return std::nullopt;
    const auto present = loads_.find(node);
    const std::span<const Move> moves = trial.on(node);
    Load supposed;
    if (present != loads_.end() && !moves.empty()) supposed = present->second;
    for (const Move& move : moves) {
      if (move.constraints->volumes) apply_to(supposed, move);
    }
    Load& load = present == loads_.end() || !moves.empty() ? supposed : present->second;
    return refuse_if(is_over(*limits, volumes_of(load), wanted), Reason::AttachLimit);
  };
}

}  // namespace alicorn::constraints
