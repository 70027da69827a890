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

// What the holds with a planned start need not keep, since limits will free it by the first of those starts.
Total freed_in_time(const QuotaUsage& quota, const ResourceName& resource, HoldBinds binds) {
  Total planned = 0;
  Instant first_start = kNever;
  for (const Nomination* hold : quota.holds) {
    if (!hold->hold.plan.start || !binds(*hold)) continue;
    planned += hold->hold.size[resource];
    first_start = std::min(first_start, hold->hold.plan.start->at);
  }
  Total freed = 0;
  for (const auto& [end, size] : quota.limit_ends) {
    if (end > first_start || freed >= planned) break;
    freed += size[resource];
  }
  return std::min(freed, planned);
}

// Whether a hold keeps all of its quota, or only what limits will not free by its planned start.
enum class Held : std::uint8_t { Whole, BeyondWhatEnds };

template <typename Full, typename Quota>
std::optional<Refusal> quota_refusal_by(const Quota& quota, const Resources& size, const Resources& kept, Load load,
                                        HoldBinds binds, Held how) {
  for (const auto& [resource, amount] : size) {
    const std::optional<Total> max = quota.max.find(resource);
    if (!max) continue;
    Total held = 0;
    for (const Nomination* hold : quota.holds) held += binds(*hold) ? hold->hold.size[resource] : 0;
    if (amount <= kept[resource]) held = 0;  // Those who hold quota wait for this unit's group to be done with its own.
    const Total left = *max - load(quota, resource);

    if (held != 0 && held + amount > left && how == Held::BeyondWhatEnds) held -= freed_in_time(quota, resource, binds);
    if (held + amount > left) {
      return Full{.quota = &quota, .resource = resource, .asked = amount, .held = held};
    }
  }
  return std::nullopt;
}

std::optional<Refusal> first_out_of_quota(const Application& application, const Resources& size, Load load,
                                          HoldBinds binds, Held how = Held::Whole) {
  static const Resources nothing;
  const bool keeps_quota = application.pod_group && application.pod_group->kept != nullptr;
  const Resources& kept = keeps_quota ? application.pod_group->kept->hold.size : nothing;
  for (const Account* account : application.accounts) {
    if (account->max.empty()) continue;
    if (auto refusal = quota_refusal_by<AccountFull>(*account, size, kept, load, binds, how)) return refusal;
  }
  for (const Queue& queue : PathToRoot(*application.queue)) {
    // The root is checked node by node. Counting its usage against their sum would let one pod that was bound beyond
    // its node's capacity close all the others.
    if (queue.parent == nullptr || queue.max.empty()) continue;
    if (auto refusal = quota_refusal_by<QueueFull>(queue, size, kept, load, binds, how)) return refusal;
  }
  return std::nullopt;
}

// Leaders must not fill the cluster either. But one must be let in whatever room there is, since only its members can
// ask the autoscaler. So a leader waits only for the others of its queue and namespace, which also keeps tenants out of
// each other's way.
std::optional<Refusal> cluster_refusal(const Unit& leader, HoldBinds binds) {
  const Queue* root = &root_above(leader.queue());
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
  return first_out_of_quota(application, size, std::mem_fn(&QuotaUsage::taken), binds, Held::BeyondWhatEnds);
}

std::optional<Refusal> limit_refusal(const Unit& unit) {
  const HoldRights rights(unit);
  const auto binds = [&](const Nomination& hold) { return rights.binds_start(hold); };
  std::optional<Refusal> refusal = limit_refusal(unit.application(), unit.quota_size(), binds);
  return refusal || !unit.awaits_members() ? refusal : cluster_refusal(unit, binds);
}

std::optional<Refusal> limit_to_report(const Unit& unit) {
  std::optional<Refusal> refusal = limit_refusal(unit);
  if (!refusal || lack_of(*refusal) != Lack::Quota) return refusal;
  const auto nothing = [](const QuotaUsage&, const ResourceName&) { return Total{0}; };
  return quota_refusal(unit.application(), unit.quota_size(), nothing).value_or(*refusal);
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

std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load,
                                     HoldBinds binds) {
  return first_out_of_quota(application, size, load, binds);
}

bool fits_quota_but_for_borrowers(const Unit& unit) {
  const HoldRights rights(unit);
  const auto load = [](const QuotaUsage& quota, const ResourceName& resource) {
    return quota.taken(resource) - quota.borrowed[resource];
  };
  const auto binds = [&](const Nomination& hold) { return rights.binds_start(hold); };
  return first_out_of_quota(unit.application(), unit.quota_size(), std::mem_fn(&QuotaUsage::taken), binds,
                            Held::BeyondWhatEnds) &&
         !first_out_of_quota(unit.application(), unit.quota_size(), load, binds, Held::BeyondWhatEnds);
}

}  // namespace alicorn::engine
