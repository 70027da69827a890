#pragma once

#include "api/browse/browse_request.h"

namespace alicorn::api::browse {

json::object ending_part(const Ending& ending);
json::object ended_pods_part(const EndedPods& pods);
// The preemptions that the application has suffered, with those of its earlier runs: a job whose pods are all replaced
// starts a new one.
json::object preempted_part(const BrowseRequest& request, const ApplicationRow& application);

}  // namespace alicorn::api::browse
