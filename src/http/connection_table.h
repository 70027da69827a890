#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <string>

#include "http/limits.h"

namespace alicorn::http {

// The open connections. A new one is never turned away, since it may be a probe. One that only waits for its client is
// closed in its place: of the same address if that is at its bound, or else of the address with the most such
// connections. For one thread.
class ConnectionTable {
 public:
  class Entry;

  enum class Phase : std::uint8_t {
    New,    // It has yet to send the headers of a request.
    Known,  // It sends a body, takes a small reply, or is kept alive.
    Busy,   // It has one of the bounded requests, and is not closed from here.
  };

 private:
  struct Address {
    std::array<std::list<Entry*>, 3> by_phase;  // Each with the longest silent first.

    std::size_t waiting() const;
    std::size_t open() const;
    Entry& first_to_close() const;
  };
  using Addresses = std::map<std::string, Address>;

 public:
  class Entry {
   public:
    // `close` must destroy the entry.
    Entry(ConnectionTable& table, const std::string& address, std::function<void()> close);
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    // Also counts as a sign of life.
    void enter(Phase phase);

   private:
    friend class ConnectionTable;
    std::list<Entry*>& peers() const;

    ConnectionTable& table_;
    std::function<void()> close_;
    Addresses::iterator address_;
    Phase phase_ = Phase::New;
    std::uint64_t heard_at_;
    std::list<Entry*>::iterator place_;
  };

  explicit ConnectionTable(Bound bound) : bound_(bound) {}

  // Call this before an entry is made for the address.
  void make_room_for(const std::string& address);
  // False if all are busy.
  bool close_one();

 private:
  static bool close_one_of(const Address& address);

  Bound bound_;
  Addresses addresses_;
  std::size_t open_ = 0;
  std::uint64_t ticks_ = 0;
};

}  // namespace alicorn::http
