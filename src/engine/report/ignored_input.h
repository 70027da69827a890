#pragma once

#include "engine/state/state.h"
#include "model/effects.h"

// Warns of the labels and annotations that are ignored. Each is called before the state has the object, and leaves out
// what it said of the object's last version.
namespace alicorn::engine {

void warn_of_ignored_input(const NamespaceSpec& space, const State& state, Effects& out);
// A pod is warned only while it waits, so a restart does not repeat the warnings of all that run.
void warn_of_ignored_input(const PodSpec& pod, const PodSpec* before, const State& state, Effects& out);
// A Job's warnings go to its pods, since its owner looks there for why they wait.
void warn_of_ignored_input(const JobSpec& job, const State& state, Effects& out);

}  // namespace alicorn::engine
