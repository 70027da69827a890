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
    if (hold->application->slot_need() == SlotNeed::HeldSlot && binds(*hold)) holders.insert(hold->application);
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
std::optional<Refusal> quota_refusal_by(const Quota& quota, const Resources& size, const Resources& kept, Load load,
                                        HoldBinds binds) {
  for (const auto& [resource, amount] : size) {
    const std::optional<Total> max = quota.max.find(resource);
    if (!max) continue;
    Total held = 0;
    for (const Nomination* hold : quota.holds) held += binds(*hold) ? hold->hold.size[resource] : 0;
    if (amount <= kept[resource]) held = 0;  // Those who hold quota wait for this unit's group to be done with its own.
    if (load(quota, resource) + held + amount > *max) {
      return Full{.quota = &quota, .resource = resource, .asked = amount, .held = held};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> first_out_of_quota(const Application& application, const Resources& size, Load load,
                                          HoldBinds binds) {
  static const Resources nothing;
  const bool keeps_quota = application.pod_group && application.pod_group->kept != nullptr;
  const Resources& kept = keeps_quota ? application.pod_group->kept->hold.size : nothing;
  for (const Account* account : application.accounts) {
    if (account->max.empty()) continue;
    if (auto refusal = quota_refusal_by<AccountFull>(*account, size, kept, load, binds)) return refusal;
  }
  for (const Queue& queue : PathToRoot(*application.queue)) {
    // The root is checked node by node. Counting its usage against their sum would let one pod that was bound beyond
    // its node's capacity close all the others.
    if (queue.parent == nullptr || queue.max.empty()) continue;
    if (auto refusal = quota_refusal_by<QueueFull>(queue, size, kept, load, binds)) return refusal;
  }
  return std::nullopt;
}

// Leaders must not fill the cluster either. But one must be let in whatever room there is, since only its members can
// ask the autoscaler. So a leader waits only for the others of its queue and namespace, which also keeps tenants out of
// each other's way.
std::optional<Refusal> cluster_refusal(const Unit& leader, HoldBinds binds) {
  const Queue* root = &leader.queue();
  while (root->parent != nullptr) root = root->parent;
  for (const auto& [resource, amount] : leader.quota_size()) {
    Total held = 0;
    for (const Nomination* hold : leader.queue().holds) {
      const bool is_own =
          hold->is_kept_room() && hold->application->pod_group->key.namespace_name == leader.pod().spec->namespace_name;
      if (is_own && binds(*hold)) held += hold->hold.size[resource];
    }
    if (held != 0 && root->taken(resource) + held + amount > root->max[resource]) {
      return QueueFull{.quota = root, .resource = resource, .asked = amount, .held = held};
    }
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
  const auto binds = [&](const Nomination& hold) { return rights.binds_start(hold); };
  std::optional<Refusal> refusal = limit_refusal(unit.application(), unit.quota_size(), binds);
  return refusal || !unit.awaits_members() ? refusal : cluster_refusal(unit, binds);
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
