#include "constraints/devices/devices.h"

#include <memory>
#include <variant>

#include "base/overloaded.h"

namespace alicorn::constraints {

void Devices::seen(const DeviceObject& object) {
  std::visit(Overloaded{[this](const std::shared_ptr<const DeviceClassSpec>& spec) { classes.seen(spec); },
                        [this](const std::shared_ptr<const ResourceSliceSpec>& spec) { pools.seen(spec); },
                        [this](const std::shared_ptr<const ResourceClaimSpec>& spec) { claims.seen(spec); }},
             object);
}

void Devices::gone(Source source, const std::string& key) {
  if (source == Source::DeviceClasses) classes.gone(key);
  if (source == Source::ResourceSlices) pools.gone(key);
  if (source == Source::ResourceClaims) claims.gone(key);
}

void Devices::list_started(Source source) {
  if (source == Source::DeviceClasses) classes.specs().list_started();
  if (source == Source::ResourceSlices) pools.slices().list_started();
  if (source == Source::ResourceClaims) claims.list_started();
}

std::vector<std::string> Devices::unlisted(Source source) const {
  if (source == Source::DeviceClasses) return classes.specs().unlisted();
  return source == Source::ResourceSlices ? pools.slices().unlisted() : claims.unlisted();
}

ChangedNodes Devices::rebuild() {
  ChangedNodes changed = pools.rebuild();
  changed.all |= classes.take_changed();
  if (changed.all) ++changes_to_all;
  if (changed.all || !changed.names.empty()) ++version;
  return changed;
}

ResourceMap Devices::charge_of(const DeviceAllocation& allocation) const {
  ResourceMap charge;
  for (const AllocatedDevice& result : allocation.devices)
    classes.add_charge(result, claims.device_named(result.device), charge);
  return charge;
}

}  // namespace alicorn::constraints
