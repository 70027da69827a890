#pragma once

#include <string>
#include <string_view>

#include "config/admission_settings.h"

// Expressions in CEL, by which the API server chooses the writes that it sends to a hook. They use nothing that
// Kubernetes 1.28 lacks.
namespace alicorn::webhook {

// Matches a write to one of the scheduler's two ConfigMaps.
std::string is_own_config_map(std::string_view own_namespace);

// Matches a write that sets, changes or removes a pod's user annotation or label.
std::string touches_user();

// Matches a write that, after all mutation, may forge a user: its requester is not trusted, and it states a user in
// other words than those that we write for the requester. A review then decides.
std::string may_forge_user(std::string_view own_namespace, const AdmissionSettings& settings);

}  // namespace alicorn::webhook
