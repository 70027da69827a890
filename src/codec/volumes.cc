#include "codec/volumes.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "base/limits.h"

namespace alicorn::codec {

namespace {

struct MigratedKind {
  std::string_view field;
  std::string_view id_field;
  std::string_view provisioner;
  std::string_view driver;
};

constexpr auto kMigratedKinds = std::to_array<MigratedKind>({
    {"awsElasticBlockStore", "volumeID", "kubernetes.io/aws-ebs", "ebs.csi.aws.com"},
    {"gcePersistentDisk", "pdName", "kubernetes.io/gce-pd", "pd.csi.storage.gke.io"},
    {"azureDisk", "diskURI", "kubernetes.io/azure-disk", "disk.csi.azure.com"},
    {"cinder", "volumeID", "kubernetes.io/cinder", "cinder.csi.openstack.org"},
    {"portworxVolume", "volumeID", "kubernetes.io/portworx-volume", "pxd.portworx.com"},
});

void add_inline_disks(Json volume, std::vector<InlineDisk>& disks) {
  if (const Json disk = volume["awsElasticBlockStore"]) disks.push_back({"ebs " + disk["volumeID"].string(), false});
  if (const Json disk = volume["gcePersistentDisk"])
    disks.push_back({"gce " + disk["pdName"].string(), disk["readOnly"].is_true()});
  if (const Json disk = volume["iscsi"]) disks.push_back({"iscsi " + disk["iqn"].string(), disk["readOnly"].is_true()});
  // Two images are the same if they have any monitor in common.
  const Json image = volume["rbd"];
  for (const Json monitor : image["monitors"].items()) {
    disks.push_back({fmt::format("rbd {:?} {:?} {:?}", monitor.text(), image["pool"].text(), image["image"].text()),
                     image["readOnly"].is_true()});
    // The pod is past a limit already, and each further monitor would repeat the image's name.
    if (disks.size() > limits::kPortsAndVolumes || disks.back().identity.size() > limits::kNameBytes) break;
  }
}

}  // namespace

std::optional<CsiVolume> migrated_volume(Json source) {
  for (const MigratedKind& kind : kMigratedKinds) {
    const Json disk = source[kind.field];
    if (disk) return CsiVolume{.driver = std::string(kind.driver), .handle = disk[kind.id_field].string()};
  }
  return std::nullopt;
}

std::string_view migrated_driver(std::string_view provisioner) {
  const auto* kind = std::ranges::find(kMigratedKinds, provisioner, &MigratedKind::provisioner);
  return kind == kMigratedKinds.end() ? provisioner : kind->driver;
}

VolumeNeeds volume_needs_of(Json pod_spec, const PodSpec& pod) {
  VolumeNeeds needs;
  for (const Json volume : pod_spec["volumes"].items()) {
    if (const Json claim = volume["persistentVolumeClaim"]) {
      needs.claims.push_back({.key = fmt::format("{}/{}", pod.namespace_name, claim["claimName"].text())});
    } else if (volume["ephemeral"]) {
      needs.claims.push_back(
          {.key = fmt::format("{}/{}-{}", pod.namespace_name, pod.name, volume["name"].text()), .owner_uid = pod.uid});
    } else {
      add_inline_disks(volume, needs.disks);
      if (auto attached = migrated_volume(volume)) needs.inline_attachments.push_back(std::move(*attached));
    }
  }
  std::ranges::stable_sort(needs.claims, {}, &ClaimUse::key);
  needs.claims.erase(std::ranges::unique(needs.claims, {}, &ClaimUse::key).begin(), needs.claims.end());
  return needs;
}

}  // namespace alicorn::codec
