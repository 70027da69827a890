#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/reports/style.h"
#include "json/json.h"

namespace alicorn::cli {

// As in a pod's label, the path may be in any case, and may leave out "root.".
std::string full_queue_path(const std::string& queue);
// Keeps the applications, in YuniKorn's form, that are in the queue or below it.
std::vector<Json> applications_under(const std::string& queue, std::vector<Json> applications);

// One row of the list. A text is empty if it does not apply.
struct ApplicationLine {
  std::string id;
  std::string queue;
  std::string user;
  std::string state;  // Or how it ended.
  std::int64_t running = 0;
  std::int64_t waiting = 0;
  std::int64_t placeholders = 0;
  std::string used;
  std::string age;
  std::string place;
  std::string start;
  std::string pod_group;
  std::string reason;  // For how it ended, or for waiting without an estimate.
};

// Of an item of /api/v1/applications.
ApplicationLine application_line(Json application, const Style& style);
ApplicationLine yunikorn_application_line(Json application, const Style& style);

// Those that wait come last, and keep their order. A column that no line fills is left out.
std::string applications_report(std::vector<ApplicationLine> lines, const Style& style);
std::string rejections_report(const std::vector<ApplicationLine>& lines, const Style& style);

}  // namespace alicorn::cli
