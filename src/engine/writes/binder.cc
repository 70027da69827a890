#include "engine/writes/binder.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>
#include <vector>

#include "config/spelling.h"
#include "engine/writes/events.h"

namespace alicorn::engine {

void Binder::bind(Pod& pod, Node& node) {
  std::vector<VolumeChoice> choices = state_.rules().choose_volumes(pod.occupant, node.id);
  const Duration waited = std::max(state_.now() - pod.spec->created, Duration());
  state_.journal().report().placements.push_back(
      {.queue = pod.application->queue->shared_path, .last_cause = pod.last_cause, .waited = waited});
  const bool swaps = pod.claim && pod.claim->victims.empty();
  pod.took_over = swaps ? pod.claim->placeholder_created : std::nullopt;
  state_.move(pod, &node, state_.now());
  state_.set_assumed(pod, true);
  pod.notice = Notice::None;
  if (!choices.empty()) {
    volumes_.start(pod, std::move(choices));
  } else if (has_room()) {
    send(pod);
  } else {
    log_.enqueue(pod, pod.application->gang ? pod.application->gang->unconfirmed : 0);
  }
}

void Binder::send(Pod& pod) {
  out_.emplace_back(Bind{.id = log_.start(pod), .pod = pod.spec, .node = pod.node->name, .took_over = pod.took_over});
}

void Binder::write_ended(const WriteEnded& fact) {
  if (volumes_.awaits(fact.id)) volumes_.write_ended(fact);
  Pod* pod = log_.awaits(fact.id) ? log_.end(fact.id) : nullptr;
  if (pod == nullptr) return;
  switch (fact.outcome) {
    case WriteOutcome::Landed: confirm(*pod); return;
    // A time-out says only that the answer was lost, and a conflict may be our own earlier success. Freeing the room
    // could promise it to two pods, so we keep it and ask for the same node until the watch settles the matter.
    case WriteOutcome::Unclear:
    case WriteOutcome::Overtaken: may_yet_land_.insert(pod); break;
    case WriteOutcome::NotTried: break;
    case WriteOutcome::Refused:
      // A policy that forbids this pod's bind must not keep others out of its room.
      if (may_yet_land_.contains(pod)) break;
      ++state_.journal().counters().binds_refused;
      release(*pod, "PodBindFailure", fmt::format("The bind to node {} was refused: {}", pod->node->name, fact.detail));
      break;
  }
  log_.back_off(*pod, state_.now(), fact.retry_after);
}

void Binder::release(Pod& pod, std::string reason, std::string note) {
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, std::move(reason), note, state_.now()));
  if (pod.exit == Exit::None) pod.note = std::make_shared<const std::string>(std::move(note));
  pod.took_over.reset();
  state_.set_assumed(pod, false);
  state_.move(pod, nullptr, {});
  state_.set_paused(pod, true);
}

void Binder::confirm(Pod& pod) {
  const Instant now = state_.now();
  out_.emplace_back(milestone(pod, Milestone::Kind::Assigned, now));
  if (!pod.is_placeholder()) {
    out_.emplace_back(milestone(pod, Milestone::Kind::Bound, now));
  } else if (pod.application != nullptr) {
    out_.emplace_back(
        gang_event(*pod.application->originator, EventType::Normal, "PlaceholderAllocated",
                   "Room is held for a member of the task group " + in_quotes(pod.spec->membership->task_group), now));
  }
  state_.journal().report().bind_latencies.push_back(now - pod.placed_at);
  forget(pod);
}

void Binder::forget(Pod& pod) {
  if (pod.assumed) state_.set_assumed(pod, false);
  log_.forget(pod);
  volumes_.forget(pod);
  may_yet_land_.erase(&pod);
}

void Binder::end_volume_waits() {
  for (const auto& [pod, failure] : volumes_.advance(volume_room())) {
    volumes_.forget(*pod);
    if (failure) {
      release(*pod, "PodVolumesBindFailure",
              fmt::format("The volumes could not be bound for node {}: {}", pod->node->name, *failure));
      log_.back_off(*pod, state_.now(), {});
    } else {
      log_.schedule(*pod, state_.now());
    }
  }
}

Instant Binder::next_retry() const {
  return std::min(retry_room() == 0 ? kNever : log_.next_due(), volumes_.next_deadline(volume_room() != 0));
}

void Binder::retry_due() {
  end_volume_waits();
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

// Retries get half the window at most, so that pods whose writes keep failing do not starve the others.
std::size_t Binder::room_beside(std::size_t retries) const {
  return std::min((kWindow / 2) - std::min(kWindow / 2, retries), kWindow - in_flight());
}

}  // namespace alicorn::engine
