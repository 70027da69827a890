#pragma once

#include "harness/laws/heard.h"
#include "model/view.h"

// The laws of pod groups and of topology. Each throws a Violation.
namespace alicorn::test {

void expect_lawful_groups(const ClusterView& before, const ClusterView& after, const Heard& heard);
// With every time-out past.
void expect_group_at_rest(const ClusterView& view, const ApplicationRow& application);

// Whether the pod is a victim whose whole group goes.
bool goes_whole(const PodRow& victim, const ClusterView& view);
bool has_kept_room(const ClusterView& view);

}  // namespace alicorn::test
