#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <cstdint>
#include <utility>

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

// The attempts at one kind of write: which are in flight, and when each pod's next is due.
class WriteLog {
 public:
  explicit WriteLog(WriteIds& ids) : ids_(ids) {}

  WriteId start(Pod& pod);
  bool awaits(WriteId id) const { return in_flight_.contains(id); }
  // Null if the pod has been forgotten meanwhile.
  Pod* end(WriteId id);

  void schedule(Pod& pod, Instant when);
  // For a write that is not urgent: it goes after those that are due, lowest rank first. If each application numbers
  // its own from zero, one with many does not hold up the others.
  void enqueue(Pod& pod, std::size_t rank);
  void back_off(Pod& pod, Instant now, Duration at_least);
  Pod* take_due(Instant now);
  Instant next_due() const;
  std::size_t queued() const { return queued_.size(); }

  bool is_in_flight(const Pod& pod) const;
  // Whether an attempt is in flight or scheduled.
  bool busy(const Pod& pod) const;
  // An attempt in flight still counts as such until its answer comes.
  void forget(const Pod& pod);

  std::size_t in_flight() const { return in_flight_.size(); }
  // Those that had to wait for their turn.
  std::size_t retries_in_flight() const { return retries_in_flight_; }

 private:
  using Turn = std::pair<Instant, std::uint64_t>;
  using Place = std::pair<std::size_t, std::uint64_t>;
  struct Attempts {
    WriteId in_flight{};
    Turn turn;
    Place place;
    int failures = 0;
  };
  struct Flight {
    Pod* pod = nullptr;
    bool is_retry = false;
  };

  void unschedule(const Attempts& attempts);

  WriteIds& ids_;
  absl::flat_hash_map<const Pod*, Attempts> attempts_;
  absl::flat_hash_map<WriteId, Flight> in_flight_;
  absl::btree_map<Turn, Pod*> due_;
  absl::btree_map<Place, Pod*> queued_;
  std::uint64_t turns_ = 0;
  std::size_t retries_in_flight_ = 0;
};

}  // namespace alicorn::engine
