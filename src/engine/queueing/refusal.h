#pragma once

#include <cstdint>
#include <string>
#include <variant>

#include "base/resources.h"
#include "constraints/reason.h"
#include "engine/state/queue.h"
#include "model/cause.h"

// Why a pending pod cannot be placed now. This is the one encoding of a reason to wait: whatever depends on the reason
// visits the variant without a catch-all, so that the compiler lists the places that a new one needs.
namespace alicorn::engine {

template <Cause kValue>
struct WithCause {
  static constexpr Cause kCause = kValue;  // What users are told.
};

struct Unsupported : WithCause<Cause::Unsupported> {};
struct QueuePaused : WithCause<Cause::Paused> {};
// A member's gang has not formed, or a placeholder's is not complete.
struct AwaitsGang : WithCause<Cause::Gang> {};
// Its pod group is invalid or lacks members, or it is beyond a minimum that has yet to start.
struct AwaitsGroup : WithCause<Cause::PodGroup> {};
struct AwaitsVictims : WithCause<Cause::Victims> {};
struct AwaitsPlaceholder : WithCause<Cause::Placeholder> {};
struct NoNodeForSwap : WithCause<Cause::Nodes> {};

template <typename Quota, Cause kValue>
struct OutOfSlots : WithCause<kValue> {
  const Quota* quota = nullptr;
  std::uint64_t held = 0;  // Slots that are kept for applications with holds.
};
using QueueOutOfSlots = OutOfSlots<Queue, Cause::QueueApplications>;
using AccountOutOfSlots = OutOfSlots<Account, Cause::UserApplications>;

template <typename Quota, Cause kValue>
struct OutOfQuota : WithCause<kValue> {
  const Quota* quota = nullptr;
  ResourceName resource;
  Total asked = 0;  // By the whole unit.
  Total held = 0;   // For other units.
};
using AccountFull = OutOfQuota<Account, Cause::UserQuota>;
using QueueFull = OutOfQuota<Queue, Cause::QueueQuota>;

struct UnusableClaim : WithCause<Cause::VolumeClaim> {
  constraints::ClaimFault fault;
};
struct NoNode : WithCause<Cause::Nodes> {};
struct NoRoomForGang : WithCause<Cause::Nodes> {
  bool even_when_drained = false;
};
// The gang has no room either, and nodes that it could use are held for another application.
struct BehindHold : WithCause<Cause::GangOrder> {
  std::string holder;
  std::string public_name;  // What the waiting pod's namespace may be told of the holder.
};

using Refusal = std::variant<Unsupported, QueuePaused, AwaitsGang, AwaitsGroup, AwaitsVictims, AwaitsPlaceholder,
                             NoNodeForSwap, QueueOutOfSlots, AccountOutOfSlots, AccountFull, QueueFull, UnusableClaim,
                             NoNode, NoRoomForGang, BehindHold>;

inline Cause cause_of(const Refusal& refusal) {
  const auto* claim = std::get_if<UnusableClaim>(&refusal);
  if (claim != nullptr && claim->fault.is_about_devices()) return Cause::DeviceClaim;
  return std::visit([](const auto& reason) { return reason.kCause; }, refusal);
}

// What a refused unit is short of, as far as pods that end could give it.
enum class Lack : std::uint8_t { Other, Slot, Quota, Nodes };
Lack lack_of(const Refusal& refusal);
// The queue or account whose limit refuses the unit. Null, unless it lacks a slot or quota.
const QuotaUsage* quota_in(const Refusal& refusal);
// Whether holds on that quota count against the unit.
bool meets_held_quota(const Refusal& refusal);

}  // namespace alicorn::engine
