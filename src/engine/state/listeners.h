#pragma once

#include "engine/state/application.h"
#include "engine/state/node.h"
#include "engine/state/pod.h"
#include "engine/state/queue.h"

// How the state keeps the indexes over it up to date. Each call comes after the change, but for a removal.
namespace alicorn::engine {

class QueueListener {
 public:
  virtual ~QueueListener() = default;
  virtual void pod_starts_waiting(Pod& pod) = 0;
  virtual void pod_stops_waiting(Pod& pod) = 0;
  // The application's totals, limits or state have changed, and with them those of its queues.
  virtual void application_changed(const Application& application) = 0;
  // Whatever was found out about the application's waiting pods no longer holds.
  virtual void gang_changed(const Application& application) = 0;
  // The queue's quota or properties have changed.
  virtual void queue_changed(const Queue& queue) = 0;
  virtual void removing_queue(const Queue& queue) = 0;
};

class NodeListener {
 public:
  virtual ~NodeListener() = default;
  // The node appeared, changed or left the cluster. `before` is null in the first case.
  virtual void node_changed(Node& node, const NodeSpec* before) = 0;
  virtual void pod_arrived(Node& node, const Pod& pod) = 0;
  virtual void pod_left(Node& node, const Pod& pod) = 0;
  virtual void nomination_made(Node& node, const Pod& pod) = 0;
  virtual void nomination_ended(Node& node, const Pod& pod) = 0;
  virtual void held_room_changed(Node& node) = 0;
};

}  // namespace alicorn::engine
