#include "engine/queueing/refusal.h"

#include <algorithm>
#include <functional>

namespace alicorn::engine {
namespace {

bool out_of_slots(const QuotaUsage& quota, const Application& application) {
  const std::uint64_t others = quota.running - (application.holds_slot ? 1 : 0);
  return quota.max_applications != 0 && others >= quota.max_applications;
}

const ResourceName* first_short(const QuotaUsage& quota, const Resources& size, Load load) {
  for (const auto& [resource, amount] : size) {
    const std::optional<Total> max = quota.max.find(resource);
    if (max && load(quota, resource) + amount > *max) return &resource;
  }
  return nullptr;
}

}  // namespace

std::optional<Refusal> slot_refusal(const Application& application) {
  return application.slot_need() != SlotNeed::None ? first_without_free_slot(application) : std::nullopt;
}

std::optional<Refusal> first_without_free_slot(const Application& application) {
  for (const Queue& queue : PathToRoot(*application.queue)) {
    if (out_of_slots(queue, application)) return QueueOutOfSlots{&queue};
  }
  for (const Account* account : application.accounts) {
    if (out_of_slots(*account, application)) return AccountOutOfSlots{account};
  }
  return std::nullopt;
}

std::optional<Refusal> quota_refusal(const Application& application, const Resources& size) {
  return quota_refusal(application, size, std::mem_fn(&QuotaUsage::taken));
}

std::optional<Refusal> quota_refusal(const Application& application, const Resources& size, Load load) {
  for (const Account* account : application.accounts) {
    if (const ResourceName* past = first_short(*account, size, load)) return AccountFull{account, *past};
  }
  for (const Queue& queue : PathToRoot(*application.queue)) {
    // The nodes speak for the root. Counting its usage against their sum would let one pod that was bound beyond its
    // node's capacity close all the others.
    if (queue.parent == nullptr) break;
    if (const ResourceName* past = first_short(queue, size, load)) return QueueFull{&queue, *past};
  }
  return std::nullopt;
}

bool fits_in_cluster(const Resources& size, const Queue& root) {
  return std::ranges::all_of(size, [&](const auto& e) { return root.taken(e.name) + e.amount <= root.max[e.name]; });
}

}  // namespace alicorn::engine
