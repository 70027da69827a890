#pragma once

#include <string>
#include <utility>

#include "engine/state/state.h"
#include "model/effects.h"
#include "model/pod.h"
#include "model/record_message.h"

namespace alicorn::engine {

inline PostEvent pod_event(const PodSpec& pod, EventType type, std::string reason, std::string note, Instant now) {
  return {.regarding = {.kind = "Pod", .namespace_name = pod.namespace_name, .name = pod.name, .uid = pod.uid},
          .type = type,
          .reason = std::move(reason),
          .note = std::move(note),
          .at = now};
}

inline PostEvent gang_event(const PodSpec& pod, EventType type, std::string action, std::string note, Instant now) {
  PostEvent event = pod_event(pod, type, "GangScheduling", std::move(note), now);
  event.action = std::move(action);
  return event;
}

inline Milestone milestone(const Pod& pod, Milestone::Kind kind, State& state) {
  const SharedText none;
  const PodNames& names = state.journal().names_of(pod);
  return {.kind = kind,
          .pod_uid = names.uid,
          .pod_name = names.full_name,
          .node = pod.node != nullptr ? pod.node->shared_name : none,
          .at = state.now()};
}

// Records a remark about a pod, and posts it too unless event tracking is off.
Record& inform(const Pod& pod, const std::string& message, State& state, Effects& out);
Record& inform(const Pod& pod, const RecordMessage& message, State& state, Effects& out);
void post_node_events(const NodeSpec& node, bool has_come, const State& state, Effects& out);

}  // namespace alicorn::engine
