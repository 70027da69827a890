#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "config/problems.h"

namespace alicorn::plan {

// Converts the documents of kubectl's YAML to JSON, one after the other. It builds no tree, since the text may be very
// large. Outputs that were joined without `---` are split where apiVersion is repeated.
std::expected<std::string, ConfigProblem> yaml_to_json(std::string_view yaml);

}  // namespace alicorn::plan
