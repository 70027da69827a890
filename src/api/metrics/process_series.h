#pragma once

#include "api/metrics/exposition.h"
#include "base/time.h"

namespace alicorn::api {

// Adds the process_* series that Prometheus's own clients export.
void expose_process(Instant started, Exposition& out);

}  // namespace alicorn::api
