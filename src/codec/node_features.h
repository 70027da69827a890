#pragma once

#include <string>
#include <vector>

#include "json/json.h"

// Features that only some kubelets have, which nodes declare from Kubernetes 1.35 on.
namespace alicorn::codec {

// Returns only the declared features that a pod can need.
std::vector<std::string> declared_features_of(Json node_status);

std::vector<std::string> features_needed_by(Json pod_spec);

}  // namespace alicorn::codec
