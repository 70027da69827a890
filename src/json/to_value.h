#pragma once

#include <boost/json/value.hpp>

#include "json/json.h"

namespace alicorn {

// Copies a value into Boost.JSON, to be edited or written. A missing value becomes null.
boost::json::value to_value(Json json);

}  // namespace alicorn
