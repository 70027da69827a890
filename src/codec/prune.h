#pragma once

#include <string>
#include <string_view>

#include "codec/kinds.h"

// Writes objects as JSON on one line, with only the fields that the decoders read. A field that is not listed is left
// out, so that no field which Kubernetes adds can bring a secret into a bug report.
namespace alicorn::codec {

std::string pruned(const Kind& kind, const simdjson::dom::element& object);
// `file_key` names the entry with the queue file.
std::string pruned_config_map(const simdjson::dom::element& config_map, std::string_view file_key);

}  // namespace alicorn::codec
