#pragma once

#include <string>

#include "model/view.h"

namespace alicorn::cli {

// The queue tree, with what each queue uses, is guaranteed and may use, and its running and waiting pods.
std::string format_queue_table(const ClusterView& view);

}  // namespace alicorn::cli
