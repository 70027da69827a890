#pragma once

#include "engine/state/application.h"
#include "engine/state/pod.h"
#include "engine/state/queue.h"

// The only code that changes the sums kept on applications, gangs, queues and accounts. Every add has its remove.
namespace alicorn::engine::totals {

void add_pending(const Pod& pod);
void remove_pending(const Pod& pod);

void add_used(const Pod& pod);
void remove_used(const Pod& pod);

// For a pod that preempts or swaps.
void add_nominee(const Pod& pod);
void remove_nominee(const Pod& pod);

void add_hold(Nomination& hold);
void remove_hold(Nomination& hold);

// For a real pod in a task group.
void count_member(const Pod& pod, int sign);
void add_placeholder(Pod& pod);
void remove_placeholder(Pod& pod);

void set_has_slot(Application& application, bool holds);

// After a change to the queue's priorities, offset or fence.
void refresh_priority(Queue& start);
// What a queue shows its parent, if these priorities are pending in it.
std::optional<std::int32_t> shown_priority(const Queue& queue, const Priorities& pending);

}  // namespace alicorn::engine::totals
