#pragma once

#include <string>
#include <vector>

#include "kube/access.h"
#include "kube/access_review.h"
#include "kube/request.h"

// Messages for an operator whose scheduler cannot start: the cause, then the fix.
namespace alicorn::cluster {

// Says why the first request to the API server failed.
std::string diagnose_contact(const kube::ClusterAccess& access, const kube::Response& response);

std::string diagnose_denied(const kube::ClusterAccess& access, const std::vector<kube::Permission>& denied);

std::string diagnose_refused_list(const kube::ClusterAccess& access, const kube::Resource& resource,
                                  const kube::Response& response);

}  // namespace alicorn::cluster
