#pragma once

#include <functional>
#include <memory>

#include "model/view.h"

namespace alicorn::api {

using ViewPtr = std::shared_ptr<const ClusterView>;

// Returns the present state, or null while the scheduler stops. Called on several threads at once.
using ViewSource = std::function<ViewPtr(ViewScope)>;

}  // namespace alicorn::api
