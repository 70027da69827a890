#pragma once

#include <boost/json/object.hpp>
#include <string>

#include "cli/reports/differences.h"
#include "cli/reports/style.h"

namespace alicorn::cli {

struct ComparedAddresses {
  std::string first;
  std::string second;
};

std::string comparison_report(const ComparedAddresses& addresses, const Comparison& comparison, const Style& style);
boost::json::object comparison_json(const ComparedAddresses& addresses, const Comparison& comparison);

}  // namespace alicorn::cli
