#include "engine/planning/limits.h"

#include <absl/container/flat_hash_set.h>

#include <functional>

#include "engine/planning/precedence.h"

namespace alicorn::engine {
namespace {

bool no_hold_binds(const Nomination& /*hold*/) { return false; }

// An application that holds room before it has a slot holds the slot too.
std::uint64_t held_slots(const QuotaUsage& quota, HoldBinds binds) {
  absl::flat_hash_set<const Application*> holders;
  for (const Nomination* hold : quota.holds) {
    const Application* holder = hold->pods.front()->application;
    if (holder->slot_need() == SlotNeed::HeldSlot && binds(*hold)) holders.insert(holder);
  }
  return holders.size();
}

template <typename Full, typename Quota>
std::optional<Refusal> slot_refusal_by(const Quota& quota, const Application& application, HoldBinds binds) {
  const std::uint64_t others = quota.running - (application.has_slot ? 1 : 0);
  if (quota.max_applications == 0 || others + quota.holds.size() < quota.max_applications) return std::nullopt;
  const std::uint64_t held = application.slot_need() == SlotNeed::FreeSlot ? held_slots(quota, binds) : 0;
  if (others + held < quota.max_applications) return std::nullopt;
  return Full{.quota = &quota, .held = held};
}

std::optional<Refusal> first_out_of_slots(const Application& application, HoldBinds binds) {
  for (const Queue& queue : PathToRoot(*application.queue)) {
    if (auto refusal = slot_refusal_by<QueueOutOfSlots>(queue, application, binds)) return refusal;
  }
  for (const Account* account : application.accounts) {
    if (auto refusal = slot_refusal_by<AccountOutOfSlots>(*account, application, binds)) return refusal;
  }
  return std::nullopt;
}

template <typename Full, typename Quota>
std::optional<Refusal> quota_refusal_by(const Quota& quota, const Resources& size, Load load, HoldBinds binds) {
  for (const auto& [resource, amount] : size) {
    const std::optional<Total> max = quota.max.find(resource);
    if (!max) continue;
    Total held = 0;
    for (const Nomination* hold : quota.holds) held += binds(*hold) ? hold->hold.size[resource] : 0;
    if (load(quota, resource) + held + amount > *max) {
      return Full{.quota = &quota, .resource = resource, .asked = amount, .held = held};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> first_out_of_quota(const Application& application, const Resources& size, Load load,
                                          HoldBinds binds) {
  for (const Account* account : application.accounts) {
    if (account->max.empty()) continue;
    if (auto refusal = quota_refusal_by<AccountFull>(*account, size, load, binds)) return refusal;
  }
  for (const Queue& queue : PathToRoot(*application.queue)) {
    // The root is checked node by node. Counting its usage against their sum would let one pod that was bound beyond
    // its node's capacity close all the others.
    if (queue.parent == nullptr || queue.max.empty()) continue;
    if (auto refusal = quota_refusal_by<QueueFull>(queue, size, load, binds)) return refusal;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Refusal> limit_refusal(const Application& application, const Resources& size, HoldBinds binds) {
  if (application.slot_need() != SlotNeed::None) {
    if (std::optional<Refusal> refusal = first_out_of_slots(application, binds)) return refusal;
  }
  return first_out_of_quota(application, size, std::mem_fn(&QuotaUsage::taken), binds);
}

std::optional<Refusal> limit_refusal(const Unit& unit) {
  const HoldRights rights(unit);
  return limit_refusal(unit.application(), unit.size(),
                       [&](const Nomination& hold) { return rights.binds_start(hold); });
}

std::optional<Refusal> slot_refusal(const Application& application) {
  return application.slot_need() != SlotNeed::None ? first_without_free_slot(application) : std::nullopt;
}

std::optional<Refusal> first_without_free_slot(const Application& application) {
  return first_out_of_slots(application, no_hold_binds);
}

std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load) {
  return first_out_of_quota(application, size, load, no_hold_binds);
}

}  // namespace alicorn::engine
