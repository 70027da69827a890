#pragma once

#include <string>

#include "api/json.h"

namespace alicorn::api {

// The same data as a YAML document in block style. A string that could be read as anything else is quoted.
std::string to_yaml(const json::value& value);

}  // namespace alicorn::api
