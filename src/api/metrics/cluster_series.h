#pragma once

#include "api/metrics.h"
#include "api/metrics/exposition.h"
#include "model/view.h"

namespace alicorn::api {

// Adds the series about the cluster as a whole: pods, applications, nodes and usage.
void expose_cluster(const ClusterView& view, UserLabels users, Exposition& out);

}  // namespace alicorn::api
