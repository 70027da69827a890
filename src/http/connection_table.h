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

// The open connections. A new one is never refused, since it may be a probe. Instead, a connection that only waits for
// its client is closed: one of the same address if that address is at its bound, or else one of the address with the
// most such connections. Not thread-safe.
class ConnectionTable {
 public:
  class Entry;

  enum class Phase : std::uint8_t {
    New,    // The client has yet to send the headers of a request.
    Known,  // The client sends a body, reads a small reply, or keeps the connection alive.
    Busy,   // The connection holds one of the bounded requests, and the table never closes it.
  };

 private:
  struct Address {
    std::array<std::list<Entry*>, 3> by_phase;  // In each list, the longest idle comes first.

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

    // Entering a phase also counts as activity.
    void enter(Phase phase);

   private:
    friend class ConnectionTable;
    std::list<Entry*>& peers() const;

    ConnectionTable& table_;
    std::function<void()> close_;
    Addresses::iterator address_;
    Phase phase_ = Phase::New;
    std::uint64_t last_active_;
    std::list<Entry*>::iterator place_;
  };

  explicit ConnectionTable(Bound bound) : bound_(bound) {}

  // Call this before an entry is made for the address.
  void make_room_for(const std::string& address);
  // Closes one waiting connection. Returns false if all are busy.
  bool close_one();

 private:
  static bool close_one_of(const Address& address);

  Bound bound_;
  Addresses addresses_;
  std::size_t open_ = 0;
  std::uint64_t ticks_ = 0;
};

}  // namespace alicorn::http
