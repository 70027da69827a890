#pragma once

#include <expected>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "config/queue_file.h"

namespace alicorn {

struct ConfigProblem {
  int line = 0;  // From 1. 0 if the problem is not on one line.
  std::string cause;
  std::string fix;
};

// "queues.yaml:41: <cause> <fix>"
std::string describe(const ConfigProblem& problem, std::string_view file_name);

// The one verdict on a queue file, with every error in line order. An empty text gives the default configuration.
std::expected<std::shared_ptr<const QueueFile>, std::vector<ConfigProblem>> load_queue_file(std::string_view text);

}  // namespace alicorn
