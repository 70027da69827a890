#pragma once

#include "api/json_stream.h"
#include "api/view_source.h"

namespace alicorn::api {

// The state dump's rmDiagnostics: nodes and pods in Kubernetes' own terms, as far as the model keeps them.
JsonStream diagnostics_stream(const ViewPtr& view);

}  // namespace alicorn::api
