#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include "base/fair_queue.h"
#include "engine/state/pod.h"
#include "model/writes.h"

namespace alicorn::engine {

class WriteIds {
 public:
  WriteId next() { return static_cast<WriteId>(++last_); }

 private:
  std::uint64_t last_ = 0;
};

// Half a second after the first failure, and twice as long after each, up to 30 s.
Duration back_off_after(int earlier_failures, Duration at_least);

// The attempts at one kind of write: which are in flight, and when each pod's next is due. Namespaces share its window.
class WriteLog {
 public:
  WriteLog(WriteIds& ids, std::size_t window) : ids_(ids), window_(window) {}

  bool has_place_for(const Pod& pod) const { return ready_.has_place(pod.spec->namespace_name, window_); }
  WriteId start(Pod& pod);
  // For an attempt that another window bounds.
  WriteId start_outside_window(Pod& pod);
  bool awaits(WriteId id) const { return in_flight_.contains(id); }
  // Null if the pod has been forgotten meanwhile.
  Pod* end(WriteId id);

  void schedule(Pod& pod, Instant when);
  // For a write that is not urgent: it goes after those that are due, by priority and then lowest rank first. If each
  // application numbers its own from zero, one with many does not hold up the others.
  void enqueue(Pod& pod, std::size_t rank, std::int32_t priority = 0);
  void back_off(Pod& pod, Instant now, Duration at_least);
  // The next pod whose attempt is due and has a place in the window, if any.
  Pod* take_due(Instant now);
  Instant next_due() const;
  std::size_t waiting() const { return ready_.size(); }

  // Whether one of a lower priority is enqueued in the pod's namespace.
  bool would_pass_another(const Pod& pod) const;

  bool is_in_flight(const Pod& pod) const;
  // Whether an attempt is in flight or scheduled.
  bool busy(const Pod& pod) const;
  // An attempt in flight still counts as such until its answer comes.
  void forget(const Pod& pod);

 private:
  struct Place {
    Instant due;                // Never for one that is enqueued, which puts it last.
    std::int64_t lateness = 0;  // Minus the priority.
    std::size_t rank = 0;
    std::uint64_t serial = 0;

    auto operator<=>(const Place&) const = default;
  };
  struct Attempts {
    WriteId in_flight{};
    std::optional<Place> next;
    int failures = 0;
  };
  struct Flight {
    Pod* pod = nullptr;
    PodSpecPtr in_window;  // For its namespace, which may outlast the pod. Null outside the window.
  };

  const Place& set_next(const Pod& pod, Place place);
  void unschedule(const Pod& pod, Attempts& attempts);

  WriteIds& ids_;
  std::size_t window_;
  absl::flat_hash_map<const Pod*, Attempts> attempts_;
  absl::flat_hash_map<WriteId, Flight> in_flight_;
  absl::btree_map<Place, Pod*> later_;
  FairQueue<Place, Pod*> ready_;
  std::uint64_t places_made_ = 0;
};

}  // namespace alicorn::engine
