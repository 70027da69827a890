#pragma once

#include <string_view>

namespace alicorn {

// Whether the resource counts GPUs, partitions of them, or other accelerators. Not their memory or their cores.
constexpr bool is_gpu_resource(std::string_view name) {
  if (name == "vcore" || name == "memory" || name == "pods") return false;  // Every pod has these, so they are quick.
  if (name.contains("mem") || name.contains("core")) return false;
  return name.contains("gpu") || name.contains("/mig") || name.ends_with("/tpu") || name.ends_with("/neuron") ||
         name.ends_with("/gaudi");
}

}  // namespace alicorn
