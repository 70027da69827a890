#pragma once

#include <string>
#include <string_view>

namespace alicorn {

// Spells out the characters that could forge a line, drive a terminal or reorder what it shows: "\n", "\x1b".
std::string escape_controls(std::string_view text);

// The same for JSON without line ends, whose meaning it keeps.
std::string escape_controls_in_json(std::string_view json);

}  // namespace alicorn
