#include "engine/admission/counted_resources.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "config/spelling.h"

namespace alicorn::engine {

bool CountedResources::add_names_of(const NodeSpec& node) {
  const std::size_t before = listed_.size();
  for (const auto& [name, amount] : node.capacity) {
    if (listed_.insert(name).second) names_.insert(name);
  }
  return listed_.size() != before;
}

bool CountedResources::may_bring(const PodSpec& pod, std::size_t new_names) const {
  const auto own = brought_by_namespace_.find(pod.namespace_name);
  const std::size_t by_namespace = new_names + (own == brought_by_namespace_.end() ? 0 : own->second);
  if (pod.requests->size() > limits::kResourceNames) return false;
  return by_namespace <= limits::kUnlistedResourcesAssured ||
         (by_namespace <= limits::kUnlistedResourcesPerNamespace && brought_ + new_names <= limits::kUnlistedResources);
}

PodSpecPtr CountedResources::limited(const PodSpecPtr& pod) {
  const ResourceMap& requests = pod->requests;
  const auto is_new = [this](const ResourceMap::value_type& request) { return !names_.contains(request.first); };
  const auto new_names = static_cast<std::size_t>(std::ranges::count_if(requests, is_new));
  if (new_names == 0) return pod;

  if (may_bring(*pod, new_names)) {
    for (const auto& [name, amount] : requests) names_.insert(name);
    brought_by_namespace_[pod->namespace_name] += new_names;
    brought_ += new_names;
    return pod;
  }

  auto copy = std::make_shared<PodSpec>(*pod);
  std::vector<ResourceMap::value_type> counted;
  std::ranges::remove_copy_if(requests, std::back_inserter(counted), is_new);
  copy->requests = sorted_map(std::move(counted));
  if (pod->node_name.empty() && pod->unsupported->empty()) {
    copy->unsupported = fmt::format(
        "No node has the resource {}, and pods have asked for more such resources than the scheduler counts: {} for a "
        "namespace, and {} in all. Correct its name, or add a node that has it.",
        in_quotes(std::ranges::find_if(requests, is_new)->first), limits::kUnlistedResourcesPerNamespace,
        limits::kUnlistedResources);
  }
  return copy;
}

}  // namespace alicorn::engine
