#pragma once

#include <functional>
#include <memory>
#include <string>

#include "access/tls_reconciler.h"
#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::failover {

// Marks a request that a standby has forwarded, so that it is never forwarded again. The value names the caller whose
// share of the server the request uses.
constexpr const char* kForwardedHeader = "X-Alicorn-Forwarded";

struct Leader {
  http::ListenAddress address;
  std::shared_ptr<const access::TlsTrust> trust;  // If set, each side proves that it is a replica.
  // Called about once a second, on another thread, so that nobody goes on waiting for a leader that has frozen.
  std::function<bool()> still_leads;
};

// Forwards a request to the leader, and streams the answer no faster than the client reads. Of the client's headers,
// only those about content type and encoding are sent, along with `own_headers`.
http::Response forward(const http::Request& request, http::Headers own_headers, Leader leader);

}  // namespace alicorn::failover
