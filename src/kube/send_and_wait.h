#pragma once

#include <stop_token>
#include <vector>

#include "kube/client.h"

namespace alicorn::kube {

// Sends the requests together, and returns the responses in their order. After `stop`, the outstanding ones fail. Call
// it on any thread but the client's own.
std::vector<Response> send_and_wait(Client& client, std::vector<Request> requests, const std::stop_token& stop);

}  // namespace alicorn::kube
