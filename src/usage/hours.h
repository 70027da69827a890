#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn {
class Json;
}

// Resource-hours, from the reply of /api/v1/usage. The command line and the server share this, so that both write the
// same CSV.
namespace alicorn::usage {

// The keys of a row's resource-seconds.
constexpr std::string_view kOfPods = "resourceSeconds";
constexpr std::string_view kOfPlaceholders = "placeholderSeconds";

double hours_of(std::string_view resource, Json seconds);
std::string_view unit_of_hours(std::string_view resource);
std::set<std::string> resources_in(const std::vector<Json>& rows, std::string_view key);

// The CSV has one row for each resource of each name, so that its columns never change. A row with no name and
// amounts of zero stands for a missing span.
std::string usage_csv(Json usage);
std::string usage_csv(std::string_view reply);

}  // namespace alicorn::usage
