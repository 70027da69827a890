#pragma once

namespace alicorn::usage {

// On each ConfigMap of the store, so that a watch can leave them out.
constexpr const char* kStoreLabel = "alicorn.usage";

}  // namespace alicorn::usage
