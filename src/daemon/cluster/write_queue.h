#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "base/fair_queue.h"
#include "config/settings.h"
#include "daemon/cluster/event_queue.h"
#include "daemon/cluster/throttle.h"
#include "kube/request.h"
#include "kube/transport.h"
#include "model/effects.h"

namespace alicorn::cluster {

using Write = std::variant<Bind, CreatePlaceholder, MarkVictim, DeletePod, SetWaitingCondition, FailPod, ReserveVolume,
                           SelectNode, ProtectClaim, SetClaimStatus, CreateExtendedClaim, DeleteExtendedClaim,
                           NameExtendedClaim, SetGroupPhase, MergedEvent>;

// Decides which write goes next, and when. Namespaces share the window, so one whose writes hang holds up no other. The
// API server is the scarce resource, so within a namespace binds and the writes that lead to one go before pod
// statuses; the engine bounds both. Events wait while any other write waits or a bind is in flight. After a second of
// waiting, they go one at a time.
class WriteQueue {
 public:
  explicit WriteQueue(const Settings& settings);

  void push(Effect effect);
  void hold_events(bool hold) { events_held_ = hold; }

  // Returns when pop() will next have a write, or nullopt if that needs a push or an answer first.
  std::optional<kube::Moment> next_start() const;
  std::optional<Write> pop(kube::Moment now);
  // Call this once for every write that was popped.
  void ended(const Write& write, const kube::Response& response, kube::Moment now, double jitter);

 private:
  struct Place {
    bool is_status = false;
    std::uint64_t serial = 0;

    auto operator<=>(const Place&) const = default;
  };

  void add(Write write);
  bool is_busy() const { return !writes_.empty() || binds_in_flight_ != 0; }
  std::optional<kube::Moment> next_write_start() const;
  std::optional<kube::Moment> next_event_start() const;

  // A quiet API server runs fewer than 64 of our requests at once, until it sees the demand some seconds later. A first
  // burst that hangs must not take all of those seats.
  FairQueue<Place, Write> writes_{FirstBurst::HalfWindow};
  std::uint64_t added_ = 0;
  std::optional<kube::Moment> busy_since_;
  EventQueue events_;
  int binds_in_flight_ = 0;
  bool events_held_ = false;

  Throttle write_throttle_;
  Throttle event_throttle_;  // Separate, because a server may limit the rate of events alone.
};

}  // namespace alicorn::cluster
