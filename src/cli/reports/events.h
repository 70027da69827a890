#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// The columns have fixed widths, since a stream's later lines are not known yet.
std::string event_titles(const Style& style);
std::string event_line(Json record, const Style& style);

}  // namespace alicorn::cli
