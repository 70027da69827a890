#pragma once

#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

// Each takes the API's object `estimate`.
namespace alicorn::cli {

// "in 1h5m (limits)", "unknown (paused)"
std::string start_cell(Json estimate, const Style& style);
// These return no lines if the object is absent.
std::vector<std::string> start_lines(Json estimate, const Style& style);
std::vector<std::string> place_lines(Json estimate);

}  // namespace alicorn::cli
