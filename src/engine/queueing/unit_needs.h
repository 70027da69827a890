#pragma once

#include <cstdint>

#include "engine/queueing/retry_key.h"
#include "engine/queueing/unit.h"
#include "engine/search/node_index.h"

namespace alicorn::engine {

RoomNeeded room_needed_by(const Unit& unit, NodeIndex& index);

// For a unit that has just been refused with this wait.
RetryKey retry_key_of(const Unit& unit, const Wait& wait, NodeIndex& index);

// Counts the changes after which each class of the list must be asked, whatever room there is.
std::uint64_t rule_changes_for(const RetryKey& key, const NodeIndex& index);

}  // namespace alicorn::engine
