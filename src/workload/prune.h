#pragma once

#include <string>

#include "workload/kinds.h"

// Objects as JSON on one line, with only the fields that the decoders read. Whatever is not listed is left out, so that
// no field which Kubernetes adds can bring a secret into a bug report.
namespace alicorn::workload {

std::string pruned(const Kind& kind, const simdjson::dom::element& object);
std::string pruned_config_map(const simdjson::dom::element& config_map);

}  // namespace alicorn::workload
