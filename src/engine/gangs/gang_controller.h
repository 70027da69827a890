#pragma once

#include <string>

#include "engine/commit/evictor.h"
#include "engine/commit/status_writer.h"
#include "engine/gangs/placeholder_writer.h"
#include "engine/state/state.h"
#include "model/effects.h"

namespace alicorn::engine {

// Takes each gang through its phases, and keeps its placeholders at what the phase calls for. A review looks only at
// the gang as it is, so recovery in the middle of any phase needs no code of its own.
class GangController {
 public:
  GangController(State& state, PlaceholderWriter& writer, Evictor& evictor, StatusWriter& statuses, Effects& out)
      : state_(state), writer_(writer), evictor_(evictor), statuses_(statuses), out_(out) {}

  // Call after any pod has joined its application.
  void pod_joined(const Pod& pod);
  void placeholder_missed(Application& application, const PodSpec& pod) { writer_.missed(application, pod); }
  void review_due();
  void make_all_due();

 private:
  void follow(Application& application);
  void review(Application& application);
  void review_forming(Application& application);
  void review_formed(Application& application);
  void time_out(Application& application);
  void release_beyond(TaskGroup& group, std::int64_t kept);
  void release_all(Gang& gang);
  void post_event(const PodSpec& pod, EventType type, std::string action, std::string note);

  State& state_;
  PlaceholderWriter& writer_;
  Evictor& evictor_;
  StatusWriter& statuses_;
  Effects& out_;
};

}  // namespace alicorn::engine
