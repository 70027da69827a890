#pragma once

#include "base/resources.h"
#include "engine/state/application.h"
#include "engine/state/queue.h"

// Which users and groups an application is charged to, and their limits.
namespace alicorn::engine::accounts {

// Chooses the application's group. Nothing may be counted for it at the time of either call.
void open(Application& application, ResourceNames& names);
void close(Application& application);

// Whether a reload has removed a limit of the application's group from its path. Ask before `refresh_limits`.
bool lost_group_limit(const Application& application);
void refresh_limits(Queue& queue, ResourceNames& names);
// The user's account in the application's queue, if they have a limit there or above. Otherwise null.
const Account* limited_user(const Application& application);

}  // namespace alicorn::engine::accounts
