#pragma once

#include "harness/setters.h"
#include "model/pod.h"

// The words of a scenario line for pod groups and topology.
namespace alicorn::test {

void edit(PodGroupSpec& group, const Words& words);
void edit(JobSpec& job, const Words& words, Instant now);

Setters group_setters(PodSpec& pod);

}  // namespace alicorn::test
