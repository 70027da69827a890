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
