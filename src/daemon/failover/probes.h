#pragma once

#include "daemon/failover/liveness.h"
#include "daemon/failover/replica_status.h"
#include "http/message.h"

namespace alicorn::failover {

http::Response liveness(const Liveness& threads);
http::Response readiness(const RoleState& role_state);

}  // namespace alicorn::failover
