#include "engine/queueing/refusal.h"

#include "base/overloaded.h"

namespace alicorn::engine {

Lack lack_of(const Refusal& refusal) {
  return std::visit(
      Overloaded{[](const OneOf<Unsupported, QueuePaused, AwaitsGang, AwaitsGroup, AwaitsVictims, AwaitsPlaceholder,
                                NoNodeForSwap, UnusableClaim> auto&) { return Lack::Other; },
                 [](const OneOf<QueueOutOfSlots, AccountOutOfSlots> auto&) { return Lack::Slot; },
                 [](const OneOf<QueueFull, AccountFull> auto&) { return Lack::Quota; },
                 [](const OneOf<NoNode, NoRoomForGang, BehindHold> auto&) { return Lack::Nodes; }},
      refusal);
}

const QuotaUsage* quota_in(const Refusal& refusal) {
  return std::visit(
      [](const auto& reason) -> const QuotaUsage* {
        if constexpr (requires { reason.quota; }) return reason.quota;
        return nullptr;
      },
      refusal);
}

bool meets_held_quota(const Refusal& refusal) {
  return std::visit(
      [](const auto& reason) {
        if constexpr (requires { reason.held; }) return reason.held != 0;
        return false;
      },
      refusal);
}

}  // namespace alicorn::engine
