#pragma once

#include "model/view.h"

// The laws of backfill, and of the queues' policies about time.
namespace alicorn::test {

void expect_lawful_in_time(const ClusterView& before, const ClusterView& after);

// Whether the pod is a borrower whose loan has run out, or in a pod group with one.
bool is_late(const PodRow& pod, const ClusterView& view);
// Whether `alicorn.paused` keeps this waiting pod back.
bool is_paused(const PodRow& pod, const ClusterView& view);
// Whether run times or past use may decide who starts next, or where.
bool time_decides(const ClusterView& view);

}  // namespace alicorn::test
