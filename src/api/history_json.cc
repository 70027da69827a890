#include "api/history_json.h"

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace alicorn::api {
namespace {

json::array samples_json(const History& history, std::string_view key, std::size_t History::Sample::* count) {
  const std::vector<History::Sample> samples = history.samples();
  json::array list;
  list.reserve(samples.size());
  for (const History::Sample& sample : samples) {
    list.emplace_back(Fields().always("timestamp", sample.at).always(key, std::to_string(sample.*count)).take());
  }
  return list;
}

}  // namespace

json::array application_history_json(const History& history) {
  return samples_json(history, "totalApplications", &History::Sample::running_applications);
}

json::array container_history_json(const History& history) {
  return samples_json(history, "totalContainers", &History::Sample::allocations);
}

}  // namespace alicorn::api
