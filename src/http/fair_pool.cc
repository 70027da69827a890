#include "http/fair_pool.h"

#include <tuple>

namespace alicorn::http {

FairPool::Share::Share(FairPool& pool, Holder& holder, const Caller& caller, std::size_t amount)
    : pool_(pool),
      holder_(holder),
      amount_(amount),
      address_(pool.join(pool.addresses_, caller.address)),
      origin_(pool.join(pool.origins_, caller.address + ' ' + caller.origin)),
      place_(pool.waiting_.insert(pool.waiting_.end(), this)) {
  pool_.grant_waiting();
}

FairPool::Share::~Share() {
  (granted_ ? pool_.granted_ : pool_.waiting_).erase(place_);
  const std::size_t held = granted_ ? amount_ : 0;
  const auto leave = [held](Accounts& accounts, Accounts::iterator account) {
    account->second.held -= held;
    if (--account->second.shares == 0) accounts.erase(account);
  };
  leave(pool_.addresses_, address_);
  leave(pool_.origins_, origin_);
  pool_.held_ -= held;
  pool_.grant_waiting();
}

bool FairPool::Share::exceeds_own_bound() const { return address_->second.held + amount_ > pool_.bound_.per_address; }

void FairPool::Share::make_room(Victims victims) {
  const auto rank = [](const Share& share) {
    return std::tuple(share.holder_.is_slow(), share.address_->second.held, share.origin_->second.held);
  };
  while (!granted_) {
    const Share* victim = nullptr;  // Among equal victims the newest is chosen, since it loses least.
    for (const Share* other : pool_.granted_) {
      if (may_evict(*other, victims) && (victim == nullptr || rank(*other) >= rank(*victim))) victim = other;
    }
    if (victim == nullptr) return;
    victim->holder_.evict();
  }
}

bool FairPool::Share::goes_before(const Share& other) const {
  const auto rank = [](const Share& share, Accounts::iterator account) {
    return std::tuple(account->second.held + share.amount_, account->second.order);
  };
  if (address_ != other.address_) return rank(*this, address_) < rank(other, other.address_);
  return rank(*this, origin_) < rank(other, other.origin_);
}

bool FairPool::Share::may_evict(const Share& other, Victims victims) const {
  if (!other.holder_.can_be_evicted()) return false;
  if (origin_ == other.origin_) return other.holder_.is_slow();
  const bool same_address = address_ == other.address_;
  if (!same_address && exceeds_own_bound()) return false;
  const std::size_t ours = (same_address ? origin_ : address_)->second.held;
  const std::size_t theirs = (same_address ? other.origin_ : other.address_)->second.held;
  if (other.holder_.is_slow()) return theirs > ours;
  return victims == Victims::SlowOrOverTheirShare && theirs > ours + amount_;
}

FairPool::Accounts::iterator FairPool::join(Accounts& accounts, const std::string& name) {
  const auto account = accounts.try_emplace(name, Account{.order = ++last_order_}).first;
  ++account->second.shares;
  return account;
}

void FairPool::grant_waiting() {
  while (held_ < bound_.in_all) {
    Share* next = nullptr;
    for (Share* share : waiting_) {
      if (!share->exceeds_own_bound() && (next == nullptr || share->goes_before(*next))) next = share;
    }
    if (next == nullptr || held_ + next->amount_ > bound_.in_all) return;
    held_ += next->amount_;
    for (const auto account : {next->address_, next->origin_}) {
      account->second.held += next->amount_;
      account->second.order = ++last_order_;
    }
    granted_.splice(granted_.end(), waiting_, next->place_);
    next->granted_ = true;
    next->holder_.on_granted();
  }
}

}  // namespace alicorn::http
