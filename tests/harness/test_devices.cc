#include "harness/test_devices.h"

#include <algorithm>

#include "harness/laws/violation.h"

namespace alicorn::test {

void TestDevices::put(const DeviceObject& object, Facts& out) {
  if (source_of(object) == Source::ResourceSlices) {
    slice_names_.insert(key_of(object));
    ++slices_put_;
  }
  objects_[{source_of(object), key_of(object)}] = object;
  out.emplace_back(DeviceObjectSeen{object});
}

void TestDevices::put(ResourceClaimSpec spec, Facts& out) {
  spec.resource_version = std::to_string(++version_);
  if (spec.uid.empty()) spec.uid = "claim-" + spec.resource_version;
  put(std::make_shared<const ResourceClaimSpec>(std::move(spec)), out);
}

void TestDevices::remove(Source source, const std::string& key, Facts& out) {
  const auto* claim = source == Source::ResourceClaims ? find<ResourceClaimSpec>(key) : nullptr;
  if (claim != nullptr && !claim->finalizers.empty()) {
    ResourceClaimSpec terminating = *claim;
    if (!std::exchange(terminating.deleting, true)) put(std::move(terminating), out);
  } else if (objects_.erase({source, key}) != 0) {
    out.emplace_back(DeviceObjectGone{.source = source, .key = key});
  }
}

WriteOutcome TestDevices::carry_out(const ProtectClaim& write, Facts& out) {
  if (find<ResourceClaimSpec>(write.claim->key) != write.claim.get()) return WriteOutcome::Overtaken;
  if (write.claim->deleting) return WriteOutcome::Refused;
  ResourceClaimSpec claim = *write.claim;
  claim.finalizers.emplace_back(kClaimFinalizer);
  put(std::move(claim), out);
  return WriteOutcome::Landed;
}

WriteOutcome TestDevices::carry_out(const SetClaimStatus& write, Facts& out) {
  if (find<ResourceClaimSpec>(write.claim->key) != write.claim.get()) return WriteOutcome::Overtaken;
  ResourceClaimSpec claim = *write.claim;
  const auto is_new = [&](const ClaimConsumer& consumer) { return std::ranges::count(claim.consumers, consumer) == 0; };
  if (claim.deleting && (write.allocation || std::ranges::any_of(write.consumers, is_new)))
    return WriteOutcome::Refused;
  require(!write.allocation || !claim.allocation, "an allocation is changed", claim.key);
  require(!write.allocation || !claim.finalizers.empty(), "a claim is allocated without its finalizer", claim.key);
  require(write.allocation || write.deallocates || write.consumers != claim.consumers, "a write changes nothing",
          claim.key);
  if (write.allocation || write.deallocates) claim.allocation = write.allocation;
  claim.consumers = write.consumers;
  require(claim.allocation || claim.consumers.empty(), "a claim is reserved without devices", claim.key);
  put(std::move(claim), out);
  return WriteOutcome::Landed;
}

WriteOutcome TestDevices::carry_out(const CreateExtendedClaim& write, Facts& out) {
  const std::string key = write.pod->namespace_name + "/" + write.name;
  if (find<ResourceClaimSpec>(key) != nullptr) return WriteOutcome::Overtaken;
  put(ResourceClaimSpec{.key = key,
                        .owner_uid = write.pod->uid,
                        .serves_extended_resources = true,
                        .finalizers = {kClaimFinalizer},
                        .requests = write.requests},
      out);
  return WriteOutcome::Landed;
}

WriteOutcome TestDevices::carry_out(const DeleteExtendedClaim& write, Facts& out) {
  const auto* claim = find<ResourceClaimSpec>(write.claim->key);
  if (claim == nullptr || claim->uid != write.claim->uid) return WriteOutcome::Overtaken;
  remove(Source::ResourceClaims, write.claim->key, out);
  return WriteOutcome::Landed;
}

void TestDevices::tidy(const std::string& key, const absl::flat_hash_set<std::string_view>& pod_uids, Facts& out) {
  const auto* found = find<ResourceClaimSpec>(key);
  if (found == nullptr) return;
  const auto has_gone = [&](const std::string& uid) { return !pod_uids.contains(uid); };
  ResourceClaimSpec claim = *found;
  const bool lost_pods = std::erase_if(claim.consumers, [&](const auto& pod) { return has_gone(pod.uid); }) != 0;
  const bool is_deleted = claim.deleting || (!claim.owner_uid.empty() && has_gone(claim.owner_uid));
  if (!lost_pods && !(is_deleted && claim.consumers.empty())) return;
  if (claim.consumers.empty()) {
    claim.allocation = nullptr;
    claim.finalizers.clear();
  }
  const bool goes = is_deleted && claim.consumers.empty();
  put(std::move(claim), out);
  if (goes) remove(Source::ResourceClaims, key, out);
}

}  // namespace alicorn::test
