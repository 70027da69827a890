#include "codec/resources.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <tuple>
#include <utility>
#include <vector>

#include "base/quantity.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kCpu = "cpu";

struct Request {
  std::string_view resource;
  Amount amount = 0;
};

using Requests = absl::InlinedVector<Request, 8>;

void append_requests(Json list, Requests& requests) {
  for (const auto [resource, quantity] : list.fields()) {
    requests.push_back(
        {.resource = resource, .amount = std::max<Amount>(amount_of(resource, quantity).value_or(0), 0)});
  }
}

Requests requests_in(Json list) {
  Requests requests;
  append_requests(list, requests);
  return requests;
}

void keep_largest_of_each(Requests& requests) {
  std::ranges::sort(requests, [](const Request& a, const Request& b) {
    return std::tie(a.resource, b.amount) < std::tie(b.resource, a.amount);
  });
  requests.erase(std::ranges::unique(requests, {}, &Request::resource).begin(), requests.end());
}

bool resize_is_infeasible(Json status) {
  for (const Json condition : status["conditions"].items()) {
    if (condition["type"].text() == "PodResizePending" && condition["reason"].text() == "Infeasible") return true;
  }
  return status["resize"].text() == "Infeasible";
}

// While a pod or a container is being resized, it may hold its old size or its new one.
Requests largest_size(Json spec, Json status, bool infeasible) {
  Requests requests = requests_in(status["resources"]["requests"]);
  append_requests(status["allocatedResources"], requests);
  // The kubelet will never grant what the spec of an infeasible resize asks for.
  if (!infeasible || !status["resources"]) append_requests(spec["resources"]["requests"], requests);
  keep_largest_of_each(requests);
  return requests;
}

class ContainerSizes {
 public:
  explicit ContainerSizes(Json status) : infeasible_(resize_is_infeasible(status)) {
    for (const std::string_view list : {"containerStatuses", "initContainerStatuses"}) {
      for (const Json entry : status[list].items()) statuses_.emplace(entry["name"].text(), entry);
    }
  }

  Requests of(Json container) const {
    const auto found = statuses_.find(container["name"].text());
    if (found == statuses_.end()) return requests_in(container["resources"]["requests"]);
    return largest_size(container, found->second, infeasible_);
  }

 private:
  absl::flat_hash_map<std::string_view, Json> statuses_;
  bool infeasible_;
};

// What a pod needs of one resource in each of its two phases.
struct Need {
  Amount starting = 0;
  Amount running = 0;
  Amount overhead = 0;

  Amount total() const { return saturating_add(std::max(starting, running), overhead); }
};

using Needs = absl::flat_hash_map<std::string_view, Need>;

Needs container_needs(Json spec, const ContainerSizes& sizes) {
  Needs needs;
  // Init containers run one at a time, each beside the sidecars that were declared before it.
  for (const Json container : spec["initContainers"].items()) {
    const bool sidecar = container["restartPolicy"].text() == "Always";
    for (const auto& [resource, amount] : sizes.of(container)) {
      Need& need = needs[resource];
      const Amount with_sidecars = saturating_add(need.running, amount);
      need.starting = std::max(need.starting, with_sidecars);
      if (sidecar) need.running = with_sidecars;
    }
  }
  for (const Json container : spec["containers"].items()) {
    for (const auto& [resource, amount] : sizes.of(container)) {
      Need& need = needs[resource];
      need.running = saturating_add(need.running, amount);
    }
  }
  return needs;
}

bool has_pod_level_request(std::string_view resource) {
  return resource == kCpu || resource == kMemory || resource.starts_with("hugepages-");
}

}  // namespace

std::string_view resource_name(std::string_view kubernetes_name) {
  return kubernetes_name == kCpu ? kVcore : kubernetes_name;
}

std::optional<Amount> amount_of(std::string_view kubernetes_name, std::string_view quantity) {
  return parse_quantity(quantity, kubernetes_name == kCpu ? Unit::Thousandths : Unit::Whole);
}

std::optional<Amount> amount_of(std::string_view kubernetes_name, Json quantity) {
  return quantity.is_text() ? amount_of(kubernetes_name, quantity.text())
                            : amount_of(kubernetes_name, quantity.number_text());
}

ResourceMap pod_requests(Json spec, Json status) {
  Needs needs = container_needs(spec, ContainerSizes(status));
  if (const Json pod_level = spec["resources"]["requests"]) {
    // Only resources in the pod-level requests count, since the status also sums up what only containers ask for.
    for (const auto& [resource, amount] : largest_size(spec, status, resize_is_infeasible(status))) {
      if (has_pod_level_request(resource) && pod_level[resource]) needs[resource] = {.running = amount};
    }
  }
  for (const auto& [resource, amount] : requests_in(spec["overhead"])) needs[resource].overhead = amount;
  needs[kPods] = {.running = 1};

  std::vector<ResourceMap::value_type> totals;
  totals.reserve(needs.size());
  for (const auto& [resource, need] : needs) {
    if (need.total() > 0) totals.emplace_back(resource_name(resource), need.total());
  }
  std::ranges::sort(totals);
  return sorted_map(std::move(totals));
}

}  // namespace alicorn::codec
