#include "api/outage.h"

#include <fmt/core.h>

#include <chrono>

#include "api/json.h"

namespace alicorn::api {

std::string Outage::summary() const {
  return fmt::format("The scheduler has been cut off from the API server since {}.",
                     rfc3339(std::chrono::floor<std::chrono::seconds>(since)));
}

}  // namespace alicorn::api
