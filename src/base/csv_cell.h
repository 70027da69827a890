#pragma once

#include <string>
#include <string_view>

namespace alicorn {

// Quotes a user's text for a CSV file, so that it stays text in a spreadsheet.
std::string csv_cell(std::string_view text);

}  // namespace alicorn
