#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "kube/request.h"
#include "kube/resource.h"

namespace alicorn::kube {

struct Setback {
  enum class Kind : std::uint8_t {
    Raced,    // Another replica wrote first.
    Passing,  // The API server is busy or failing.
    Lasting,  // Only an operator can fix it.
  };

  Kind kind = Kind::Lasting;
  std::string message;  // The cause and the fix.
  bool unanswered = false;
};

Setback setback_of(std::string_view verb, const Resource& resource, const Response& response);

}  // namespace alicorn::kube
