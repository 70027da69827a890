#pragma once

#include "http/limits.h"
#include "http/workers.h"

namespace alicorn::api {

// The threads that build replies. Many handlers wait for the engine at once, but only these few threads take memory in
// proportion to the cluster or to a posted file.
struct ReplyThreads {
  http::Workers views{http::kViewReplyThreads};
  http::Workers metrics{1};  // A thread of its own, so that a scrape waits for no other route.
  http::Workers files{1};
  http::Workers usage{1};  // A year of usage takes long to unpack.
};

}  // namespace alicorn::api
