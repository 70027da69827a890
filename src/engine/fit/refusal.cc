#include "engine/fit/refusal.h"

namespace alicorn::engine {
namespace {

template <typename QueueOrAccount>
bool out_of_slots(const QueueOrAccount& holder) {
  return holder.max_applications != 0 && holder.running >= holder.max_applications;
}

}  // namespace

std::optional<Refusal> slot_refusal(const Application& application) {
  if (!application.needs_slot()) return std::nullopt;
  for (const Queue& queue : PathToRoot(*application.queue)) {
    if (out_of_slots(queue)) return QueueOutOfSlots{&queue};
  }
  for (const Account* account : application.accounts) {
    if (out_of_slots(*account)) return AccountOutOfSlots{account};
  }
  return std::nullopt;
}

std::optional<Refusal> quota_refusal(const Application& application, const Resources& size) {
  for (const Account* account : application.accounts) {
    if (const ResourceName* past = size.first_past(account->max, account->used)) return AccountFull{account, *past};
  }
  for (const Queue& queue : PathToRoot(*application.queue)) {
    // The nodes speak for the root. Counting its usage against their sum would let one pod that was bound beyond its
    // node's capacity close all the others.
    if (queue.parent == nullptr) break;
    if (const ResourceName* past = size.first_past(queue.max, queue.used)) return QueueFull{&queue, *past};
  }
  return std::nullopt;
}

}  // namespace alicorn::engine
