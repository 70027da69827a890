#pragma once

#include <functional>
#include <memory>
#include <string>

#include "access/tls_upkeep.h"
#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::failover {

// Marks a request that a standby has passed on, so that it is never passed on again. It says whose share it uses.
constexpr const char* kForwardedHeader = "X-Alicorn-Forwarded";

struct Leader {
  http::ListenAddress address;
  std::shared_ptr<const access::TlsTrust> trust;  // With it, each side proves to the other that it is a replica.
  // Asked about once a second, on another thread, so that nobody goes on waiting for a leader that has frozen.
  std::function<bool()> still_leads;
};

// Asks the leader, and returns its answer as it comes, no faster than the client reads. Of the client's headers, only
// those on the content's form go along, beside `own_headers`.
http::Response forward(const http::Request& request, http::Headers own_headers, Leader leader);

}  // namespace alicorn::failover
