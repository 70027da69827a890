#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// Keeps the applications in the queue or below it. As in a pod's label, the path may be in any case, and may leave out
// "root.".
std::vector<Json> applications_under(const std::string& queue, std::vector<Json> applications);

// The pod_group_cell() of each application that is a pod group, by its ID.
using PodGroupCells = std::map<std::string, std::string>;

struct WaitingCell {
  std::size_t rank = 0;  // In the order of the estimates, from 1.
  std::string place;
  std::string start;
};
using WaitingCells = std::map<std::string, WaitingCell>;  // By application ID.

// It has a column for pod groups only if it lists one.
// Those that wait come last, in their order.
std::string applications_report(std::vector<Json> applications, const PodGroupCells& pod_groups,
                                const WaitingCells& waiting, const Style& style);
std::string rejections_report(const std::vector<Json>& applications, const Style& style);

}  // namespace alicorn::cli
