#pragma once

#include "daemon/failover/liveness.h"
#include "daemon/failover/notice_board.h"
#include "http/message.h"

namespace alicorn::failover {

http::Response liveness(const Liveness& threads);
http::Response readiness(const Duty& duty);

}  // namespace alicorn::failover
