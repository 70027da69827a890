#pragma once

#include "api/metrics/exposition.h"
#include "base/time.h"

namespace alicorn::api {

// The process_* family of Prometheus's own clients.
void expose_process(Instant started, Exposition& out);

}  // namespace alicorn::api
