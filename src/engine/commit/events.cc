#include "engine/commit/events.h"

#include <fmt/core.h>

namespace alicorn::engine {
namespace {

bool tracks_events(const State& state) {
  return !state.configuration() || state.configuration()->settings.events.tracking;
}

}  // namespace

Record& inform(const Pod& pod, const std::string& message, State& state, Effects& out) {
  if (tracks_events(state))
    out.emplace_back(pod_event(*pod.spec, EventType::Normal, "Informational", message, state.now()));
  return state.journal().pod_note(pod, message);
}

Record& inform(const Pod& pod, const RecordMessage& message, State& state, Effects& out) {
  Record& record = inform(pod, message.readable, state, out);
  record.readable_message = std::exchange(record.message, message.yunikorn);
  return record;
}

void post_node_events(const NodeSpec& node, bool has_come, const State& state, Effects& out) {
  const auto post = [&](std::string reason, std::string note) {
    out.emplace_back(PostEvent{.regarding = {.kind = "Node", .name = node.name, .uid = node.uid},
                               .reason = std::move(reason),
                               .note = std::move(note),
                               .at = state.now()});
  };
  post(has_come ? "NodeAccepted" : "NodeDeleted",
       fmt::format("The scheduler has {} the node {}", has_come ? "accepted" : "dropped", node.name));
  if (tracks_events(state)) post("Informational", has_come ? kNodeAdded : kNodeRemoved);
}

}  // namespace alicorn::engine
