#pragma once

#include "api/json.h"
#include "config/configuration.h"

namespace alicorn::api {

// The configuration in force, with the queue file's own spelling of names and quantities.
json::object config_json(const Configuration& configuration);

// Converts config_json() to the keys of the YAML reply: in lower case, and without empty sections.
json::object with_yaml_keys(const json::object& config);

}  // namespace alicorn::api
