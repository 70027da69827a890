#pragma once

#include <cstdint>
#include <deque>
#include <optional>
#include <variant>

#include "config/settings.h"
#include "daemon/cluster/event_queue.h"
#include "daemon/cluster/pace.h"
#include "kube/request.h"
#include "kube/transport.h"
#include "model/effects.h"

namespace alicorn::cluster {

using Write = std::variant<Bind, CreatePlaceholder, MarkVictim, DeletePod, SetWaitingCondition, FailPod, ReserveVolume,
                           SelectNode, MergedEvent>;

// Decides which write goes next, and when. The API server is the scarce resource, so binds and the writes that lead to
// one go first, then pod statuses, and events only while neither waits and no bind is in flight. The engine bounds the
// first two.
class WriteQueue {
 public:
  static constexpr int kWritesInFlight = 64;
  static constexpr int kEventsInFlight = 20;

  explicit WriteQueue(const Settings& settings);

  void push(Effect effect);
  void hold_events(bool hold) { events_held_ = hold; }

  // When pop() has something. Unset if that takes a push or an answer first.
  std::optional<kube::Moment> next_start() const;
  std::optional<Write> pop(kube::Moment now);
  // Once for everything that was popped.
  void ended(const Write& write, const kube::Response& response, kube::Moment now, double jitter);

 private:
  Pace& pace_of(const Write& write);

  std::deque<Write> binds_;
  std::deque<Write> statuses_;
  EventQueue events_;
  int binds_in_flight_ = 0;
  bool events_held_ = false;

  Pace write_pace_;
  Pace event_pace_;  // Apart, because a server may well limit the rate of events alone.
};

}  // namespace alicorn::cluster
