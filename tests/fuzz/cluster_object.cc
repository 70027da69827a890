#include <algorithm>
#include <memory>

#include "base/check.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "codec/kinds.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

void check_slice(const ResourceSliceSpec& slice) {
  check(slice.devices.size() <= limits::kDevicesInSlice, "a slice is within its limit");
  for (const DeviceSpec& device : slice.devices) {
    for (const CounterSet& draw : device.consumes) check(none_below(0, draw.counters), "no draw is negative");
    for (const auto& [name, capacity] : device.capacity) {
      check(capacity.value >= 0 && capacity.step.value_or(1) > 0, "a capacity can be divided into steps");
    }
  }
}

void check_claim(const std::shared_ptr<const ResourceClaimSpec>& claim) {
  for (const std::vector<DeviceAlternative>& alternatives : claim->requests->requests) {
    check(!alternatives.empty(), "a request has an alternative");
    for (const DeviceAlternative& each : alternatives) {
      check(each.count > 0 && none_below(0, each.capacity), "an alternative asks for something");
    }
  }
  check(claim->requests->unsupported.empty() || is_message(claim->requests->unsupported), "a refusal has a message");
  const SetClaimStatus update = {.claim = claim, .consumers = claim->consumers, .allocation = claim->allocation};
  const codec::ApiWrite write = codec::encode(update);
  // Parameters that were nested just within the parser's depth may be past it in an allocation.
  if (std::ranges::count(write.body, '[') + std::ranges::count(write.body, '{') > 1000) return;
  check(is_json(write.body), "a patch is JSON");
  if (!write.content_type.contains("merge-patch")) return;
  const auto written = decode_json(write.body, codec::decode_resource_claim);
  check(written && written->consumers == claim->consumers, "a status reads back with its consumers");
  check(!claim->allocation || std::ranges::equal(written->allocation->devices, claim->allocation->devices, {},
                                                 &AllocatedDevice::device, &AllocatedDevice::device),
        "a status reads back with its devices");
}

// Decoding looks at no `kind`, so one input serves as every kind of object but a pod.
NodeSpec decode_as_every_kind(const simdjson::dom::element& object) {
  const NamespaceSpec name_space = codec::decode_namespace(object);
  check(std::ranges::all_of(name_space.warnings, is_message), "a warning has a message");
  for (const codec::Kind& kind : codec::watched_kinds()) {
    if (kind.source == Source::Pods) continue;
    kind.decode_seen(object, {});
    kind.decode_deleted(object);
  }
  check_slice(codec::decode_resource_slice(object));
  check_claim(std::make_shared<const ResourceClaimSpec>(codec::decode_resource_claim(object)));
  codec::decode_config_map(object);
  codec::decode_yunikorn_scheduler(object, "yunikorn");

  NodeSpec node = codec::decode_node(object);
  check(codec::decode_deleted_node(object).name == node.name, "a node goes under the name by which it came");
  return node;
}

}  // namespace

bool feed_cluster_object(std::string_view input) {
  const auto node = decode_json(input, decode_as_every_kind);
  if (node) check(none_below(0, node->capacity), "no capacity is negative");
  return node.has_value();
}

}  // namespace alicorn::fuzz
