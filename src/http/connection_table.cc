#include "http/connection_table.h"

#include <utility>

namespace alicorn::http {

std::size_t ConnectionTable::Address::waiting() const {
  return open() - by_phase[std::to_underlying(Phase::Busy)].size();
}

std::size_t ConnectionTable::Address::open() const {
  const auto& [fresh, known, busy] = by_phase;
  return fresh.size() + known.size() + busy.size();
}

// Picks from the phase with more connections, so that a flood of either kind spares the other.
ConnectionTable::Entry& ConnectionTable::Address::first_to_close() const {
  const auto& [fresh, known, busy] = by_phase;
  return *(fresh.size() > known.size() ? fresh : known).front();
}

ConnectionTable::Entry::Entry(ConnectionTable& table, const std::string& address, std::function<void()> close)
    : table_(table),
      close_(std::move(close)),
      address_(table.addresses_.try_emplace(address).first),
      last_active_(++table.ticks_),
      place_(peers().insert(peers().end(), this)) {
  ++table_.open_;
}

ConnectionTable::Entry::~Entry() {
  peers().erase(place_);
  if (address_->second.open() == 0) table_.addresses_.erase(address_);
  --table_.open_;
}

void ConnectionTable::Entry::enter(Phase phase) {
  std::list<Entry*>& before = peers();
  phase_ = phase;
  peers().splice(peers().end(), before, place_);
  last_active_ = ++table_.ticks_;
}

std::list<ConnectionTable::Entry*>& ConnectionTable::Entry::peers() const {
  return address_->second.by_phase.at(std::to_underlying(phase_));
}

void ConnectionTable::make_room_for(const std::string& address) {
  const auto own = addresses_.find(address);
  if (own != addresses_.end() && own->second.open() >= bound_.per_address) close_one_of(own->second);
  if (open_ >= bound_.in_all) close_one();
}

bool ConnectionTable::close_one() {
  const auto goes_before = [](const Address& one, const Address& other) {
    if (one.waiting() != other.waiting()) return one.waiting() > other.waiting();
    return one.first_to_close().last_active_ < other.first_to_close().last_active_;
  };
  const Address* largest = nullptr;
  for (const auto& [name, address] : addresses_) {
    if (address.waiting() > 0 && (largest == nullptr || goes_before(address, *largest))) largest = &address;
  }
  return largest != nullptr && close_one_of(*largest);
}

bool ConnectionTable::close_one_of(const Address& address) {
  if (address.waiting() == 0) return false;
  std::exchange(address.first_to_close().close_, nullptr)();
  return true;
}

}  // namespace alicorn::http
