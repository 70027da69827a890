#pragma once

#include <absl/container/flat_hash_set.h>

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model/effects.h"
#include "model/facts.h"

namespace alicorn::test {

// A cluster's DeviceClasses, ResourceSlices and ResourceClaims, with what the API server does for writes to them.
class TestDevices {
 public:
  using Facts = std::deque<Fact>;

  void put(DeviceClassSpec spec, Facts& out) { put(std::make_shared<const DeviceClassSpec>(std::move(spec)), out); }
  void put(ResourceSliceSpec spec, Facts& out) { put(std::make_shared<const ResourceSliceSpec>(std::move(spec)), out); }
  // A claim without a UID is a new one.
  void put(ResourceClaimSpec spec, Facts& out);
  // A claim with a finalizer stays until the controller has freed it.
  void remove(Source source, const std::string& key, Facts& out);

  // Each throws a Violation for a write that the API server would call invalid.
  WriteOutcome carry_out(const ProtectClaim& write, Facts& out);
  WriteOutcome carry_out(const SetClaimStatus& write, Facts& out);
  WriteOutcome carry_out(const CreateExtendedClaim& write, Facts& out);
  WriteOutcome carry_out(const DeleteExtendedClaim& write, Facts& out);

  // What the controller manager does for a claim: drops the pods that have gone, frees the devices with the last, and
  // deletes a claim whose owner has gone.
  void tidy(const std::string& key, const absl::flat_hash_set<std::string_view>& pod_uids, Facts& out);

  template <typename Spec>
  const Spec* find(const std::string& key) const {
    const auto found = objects_.find({source_of(std::shared_ptr<const Spec>()), key});
    return found == objects_.end() ? nullptr : std::get<std::shared_ptr<const Spec>>(found->second).get();
  }
  template <typename Spec>
  std::vector<std::shared_ptr<const Spec>> all() const {
    std::vector<std::shared_ptr<const Spec>> specs;
    for (const auto& [key, object] : objects_) {
      if (const auto* spec = std::get_if<std::shared_ptr<const Spec>>(&object)) specs.push_back(*spec);
    }
    return specs;
  }
  // If so, a decision may have been made for another capacity than the device has now.
  bool has_replaced_slices() const { return slices_put_ != slice_names_.size(); }
  const auto& entries() const { return objects_; }

 private:
  void put(const DeviceObject& object, Facts& out);

  std::map<std::pair<Source, std::string>, DeviceObject> objects_;
  std::set<std::string> slice_names_;
  std::size_t slices_put_ = 0;
  int version_ = 0;
};

}  // namespace alicorn::test
