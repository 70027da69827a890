#pragma once

#include <string>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// The columns have fixed widths, since a stream's later lines are not known yet.
std::string event_titles(const Style& style);
// For an event of Alicorn's own routes, which names its pods.
std::string event_line(Json event, const Style& style);
// For a record in YuniKorn's form, which has only their UIDs.
std::string record_line(Json record, const Style& style);

}  // namespace alicorn::cli
