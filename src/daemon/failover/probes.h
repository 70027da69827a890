#pragma once

#include <chrono>

#include "base/time.h"
#include "daemon/failover/notice_board.h"
#include "http/message.h"

namespace alicorn::failover {

// Far longer than any step that is merely slow.
constexpr Duration kLongestStep = std::chrono::seconds(30);

http::Response liveness(Duration engine_busy_for);
http::Response readiness(const Duty& duty);

}  // namespace alicorn::failover
