#pragma once

#include <string>

#include "model/view.h"

namespace alicorn::cli {

// "3.5 cores, 12Gi, 1 GPU", or "-" for nothing. The count of pods is left out.
std::string describe_resources(const ResourceMap& resources);

// The queue tree, with what each queue uses, is guaranteed and may use, and its running and waiting pods.
std::string format_queue_table(const ClusterView& view);

}  // namespace alicorn::cli
