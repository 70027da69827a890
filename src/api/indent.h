#pragma once

#include "api/json_stream.h"

namespace alicorn::api {

// Reformats compact JSON with a line for each value, and two spaces for each level.
JsonStream indented(JsonStream compact);

}  // namespace alicorn::api
