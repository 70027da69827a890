#include "engine/writes/binder.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/writes/events.h"

namespace alicorn::engine {

void Binder::bind(Pod& pod, Node& node) {
  state_.move(pod, &node, state_.now());
  pod.assumed = true;
  pod.notice = Notice::None;
  send(pod);
}

void Binder::send(Pod& pod) { out_.emplace_back(Bind{.id = log_.start(pod), .pod = pod.spec, .node = pod.node->name}); }

void Binder::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  switch (fact.outcome) {
    case WriteOutcome::Landed: confirm(*pod); return;
    // A time-out says only that the answer was lost, and a conflict may be our own earlier success. Freeing the room
    // could promise it to two pods, so we keep it and ask for the same node until the watch settles the matter.
    case WriteOutcome::Unclear:
    case WriteOutcome::Overtaken: may_yet_land_.insert(pod); break;
    case WriteOutcome::NotTried: break;
    case WriteOutcome::Refused:
      if (!may_yet_land_.contains(pod)) release(*pod, fact);
      break;
  }
  log_.back_off(*pod, state_.now(), fact.retry_after);
}

// A policy that forbids this pod's bind must not keep others out of its room.
void Binder::release(Pod& pod, const WriteEnded& refusal) {
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "PodBindFailure",
                              fmt::format("The bind to node {} was refused: {}", pod.node->name, refusal.detail),
                              state_.now()));
  pod.assumed = false;
  state_.move(pod, nullptr, {});
  state_.set_paused(pod, true);
}

void Binder::confirm(Pod& pod) {
  const PodSpec& spec = *pod.spec;
  out_.emplace_back(
      pod_event(spec, EventType::Normal, "Scheduled",
                fmt::format("Successfully assigned {}/{} to node {}", spec.namespace_name, spec.name, pod.node->name),
                state_.now()));
  forget(pod);
}

void Binder::forget(Pod& pod) {
  pod.assumed = false;
  log_.forget(pod);
  may_yet_land_.erase(&pod);
}

void Binder::retry_due() {
  for (std::size_t room = retry_room(); room > 0; --room) {
    Pod* pod = log_.take_due(state_.now());
    if (pod == nullptr) return;
    if (pod->paused) {
      state_.set_paused(*pod, false);
    } else {
      send(*pod);
    }
  }
}

// Retries get half the window at most, so that pods whose binds keep failing do not starve the others.
std::size_t Binder::retry_room() const {
  const std::size_t share = (kWindow / 2) - std::min(kWindow / 2, log_.retries_in_flight());
  return std::min(share, kWindow - log_.in_flight());
}

}  // namespace alicorn::engine
