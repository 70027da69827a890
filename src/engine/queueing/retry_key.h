#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "engine/queueing/wait.h"
#include "engine/search/room_needed.h"

namespace alicorn::engine {

// All that the limits, the holds and the free room read of a unit. Units that agree in it may still differ in their
// rules, so that one fits where another does not. But while the first of them lacks quota or room, they all do.
struct NeedKey {
  Lack lack = Lack::Other;  // With Other, the rest is unset: each waits for a change to its own application.
  const Account* user = nullptr;
  const Account* group = nullptr;
  SlotNeed slot_need = SlotNeed::None;
  std::string namespace_name;
  std::int32_t priority = 0;
  bool is_gang = false;
  bool has_run_limit = false;
  bool awaits_members = false;
  bool needs_other_nodes = false;
  Resources quota;
  RoomNeeded room;                                      // Only if they lack nodes, and room could help.
  std::optional<PreemptionStatus> preemption_obstacle;  // Unset if each has a time for its next search for victims.

  bool operator==(const NeedKey&) const = default;
};

// The refused classes with equal keys are looked at again together.
struct RetryKey {
  const Queue* queue = nullptr;
  bool awaits_placements = false;
  bool awaits_order = false;
  std::optional<NeedKey> need;  // Unset for those that must each be asked.

  bool operator==(const RetryKey&) const = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const RetryKey& key) {
    if (const auto& need = key.need) {
      hash = Hash::combine(std::move(hash), need->user, need->group, need->namespace_name, need->priority, need->quota,
                           need->room);
    }
    return Hash::combine(std::move(hash), key.queue, key.awaits_placements, key.awaits_order);
  }
};

}  // namespace alicorn::engine
