#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "engine/state/pod.h"
#include "model/gang.h"

namespace alicorn::engine {

struct TaskGroup {
  const TaskGroupSpec* spec = nullptr;
  Resources size;

  // The group's placeholders, but for those that are leaving.
  absl::btree_set<Pod*, OldestFirst> waiting;
  absl::btree_set<Pod*, OldestFirst> placed;
  std::int64_t requested = 0;  // Asked of the API server, and not seen yet.

  // Placeholders ever seen, and the two ways in which one ends.
  std::int64_t count = 0;
  std::int64_t replaced = 0;
  std::int64_t timed_out = 0;

  // Its real pods, but for those that are leaving.
  std::int64_t members_running = 0;
  std::int64_t members_waiting = 0;
  std::int64_t members_succeeded = 0;

  PodSpecPtr last_taken_over;        // The next search goes on from here.
  std::vector<PodSpecPtr> by_rank;   // With topology: the placeholders as they were laid out when the gang formed.
  Shared<TopologyRequest> topology;  // Its own, or else the declaring pod's, or else its first member's that has one.

  std::int64_t present() const { return static_cast<std::int64_t>(waiting.size() + placed.size()); }
};

// How the creation of a gang's placeholders goes.
struct Creation {
  struct Request {
    TaskGroup* group = nullptr;
    Instant lost_at = kNever;  // When we stop expecting the watch to show it.
  };
  absl::btree_map<std::string, Request> requests;  // By the pod's name.
  std::uint64_t sent = 0;
  std::string owner_uid;
  bool complete = false;  // Every group has all its placeholders.
  bool in_line = false;

  Instant first_attempt = kNever;  // Since it was last complete.
  Instant not_before;
  int failures = 0;
  bool has_lost_some = false;  // Some placeholders were created, and never seen.
  std::string refusal;         // The API server's words, until an attempt succeeds.
};

struct Gang {
  PodSpecPtr declared_by;
  GangPhase phase = GangPhase::Forming;
  Resources total;
  std::vector<TaskGroup> groups;  // Never resized.
  absl::flat_hash_map<std::string, TaskGroup*> groups_by_name;
  Creation creation;

  // These count only the gang's placeholders.
  Resources used;
  std::size_t placeholders = 0;  // All of them.
  std::size_t leaving = 0;
  std::size_t unconfirmed = 0;
  Instant first_placed = kNever;

  // When some members first had room and the rest had none, so that YuniKorn would have placed a part of the gang.
  Instant room_since = kNever;

  const GangSpec& spec() const { return *declared_by->membership->gang; }
  bool keeps_pods_waiting() const { return phase != GangPhase::Formed && phase != GangPhase::Over; }

  // The time-out runs from the first placement, which a restart reads from the pods. Until the gang has formed it also
  // runs from when there was room for a part, and from the first attempt at creating placeholders that are refused.
  Instant deadline() const {
    const Instant start = std::min({first_placed, phase == GangPhase::Forming ? room_since : kNever,
                                    creation.refusal.empty() ? kNever : creation.first_attempt});
    return start == kNever ? kNever : start + spec().timeout;
  }
};

}  // namespace alicorn::engine
