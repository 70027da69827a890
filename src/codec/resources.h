#pragma once

#include <optional>
#include <string_view>

#include "base/resource_map.h"
#include "json/json.h"

namespace alicorn::codec {

// Our name for a Kubernetes resource: cpu is vcore.
std::string_view resource_name(std::string_view kubernetes_name);

// Parses a quantity of that resource, in our unit for it.
std::optional<Amount> amount_of(std::string_view kubernetes_name, std::string_view quantity);
// The quantity may be a JSON string or a bare number.
std::optional<Amount> amount_of(std::string_view kubernetes_name, Json quantity);

// The room that a pod takes on its node.
ResourceMap pod_requests(Json spec, Json status);

}  // namespace alicorn::codec
