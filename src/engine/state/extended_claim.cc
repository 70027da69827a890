#include "engine/state/extended_claim.h"

#include <absl/container/btree_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>

namespace alicorn::engine {

// An init container has ended before the others start, so it takes the request of any container that asks for as many.
ExtendedClaim extended_claim_for(const PodDevices& pod, const std::string& resource,
                                 const constraints::DeviceClasses& classes) {
  ExtendedClaim claim;
  const constraints::DeviceClass* device_class = classes.serving(resource);
  auto& requests = claim.requests.requests;
  for (const bool is_init : {false, true}) {
    for (std::size_t i = 0; device_class != nullptr && i < pod.extended.size(); ++i) {
      const ExtendedRequest& asked = pod.extended[i];
      if (asked.resource != resource || asked.is_init != is_init) continue;
      const auto has_as_many = [&](const auto& request) { return request.front().count == asked.count; };
      auto request = is_init ? std::ranges::find_if(requests, has_as_many) : requests.end();
      if (request == requests.end()) {
        request = requests.insert(
            request,
            {{.name = fmt::format("request-{}", i), .device_class = device_class->spec->key, .count = asked.count}});
      }
      claim.mappings.push_back({.container = asked.container, .resource = resource, .request = request->front().name});
    }
  }
  return claim;
}

ExtendedClaim extended_claim_for(const PodDevices& pod, const DeviceAllocation& allocation,
                                 const constraints::DeviceClasses& classes) {
  absl::btree_set<std::string> resources;
  for (const ExtendedRequest& asked : pod.extended) resources.insert(asked.resource);
  ExtendedClaim all;
  for (const std::string& resource : resources) {
    ExtendedClaim part = extended_claim_for(pod, resource, classes);
    if (part.mappings.empty() ||
        std::ranges::count(allocation.devices, part.mappings.front().request, &AllocatedDevice::request) == 0)
      continue;
    std::ranges::move(part.requests.requests, std::back_inserter(all.requests.requests));
    std::ranges::move(part.mappings, std::back_inserter(all.mappings));
  }
  return all;
}

}  // namespace alicorn::engine
