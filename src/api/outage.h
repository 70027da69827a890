#pragma once

#include <string>

#include "base/time.h"

namespace alicorn::api {

// The replica is cut off from the API server, so what it knows of the cluster may be out of date.
struct Outage {
  Instant since;      // The last time that it was known to be in contact.
  std::string cause;  // The latest failure. It may name addresses and accounts, so only administrators see it.

  // One sentence without the cause. It is safe for any caller, and inside a header's quotes.
  std::string summary() const;
};

}  // namespace alicorn::api
