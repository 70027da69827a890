#pragma once

#include <boost/json/value.hpp>
#include <string>

// Writes JSON for `-o json`. The text is safe on a terminal, and ends in a newline.
namespace alicorn::cli {

std::string json_on_one_line(const boost::json::value& value);
std::string indented_json(const boost::json::value& value);

}  // namespace alicorn::cli
