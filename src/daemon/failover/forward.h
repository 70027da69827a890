#pragma once

#include <functional>

#include "http/listen_address.h"
#include "http/message.h"

namespace alicorn::failover {

// Marks a request that a standby has passed on, so that it is never passed on again. It holds the client's address.
constexpr const char* kForwardedHeader = "X-Alicorn-Forwarded";

// Asks the leader, and returns its answer as it comes, no faster than the client reads. `still_leads` is asked about
// once a second, on another thread, so that nobody goes on waiting for a leader that has frozen.
http::Response forward(const http::Request& request, const http::ListenAddress& leader,
                       std::function<bool()> still_leads);

}  // namespace alicorn::failover
