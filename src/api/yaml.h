#pragma once

#include <string>

#include "api/json.h"

namespace alicorn::api {

// Writes the value as a YAML document in block style. A string that could be read as another type is quoted.
std::string to_yaml(const json::value& value);

}  // namespace alicorn::api
