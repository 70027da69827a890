#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kube/request.h"
#include "kube/resource.h"

namespace alicorn::kube {

struct SyncError {
  enum class Kind : std::uint8_t {
    Conflict,   // Another replica wrote first.
    Transient,  // The API server is busy or failing.
    Permanent,  // Only an operator can fix it.
  };

  Kind kind = Kind::Permanent;
  std::string message;  // The cause and the fix.
  bool unanswered = false;
};

SyncError sync_error_of(std::string_view verb, const Resource& resource, const Response& response);

}  // namespace alicorn::kube
