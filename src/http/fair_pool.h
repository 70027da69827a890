#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <string>

#include "http/caller.h"
#include "http/limits.h"

namespace alicorn::http {

// Something that requests share, such as handlers or bytes, with a bound in all and one for each address. Freed
// capacity goes to the address that holds least, and round-robin among equal ones. Not thread-safe.
class FairPool {
  struct Account {
    std::size_t held = 0;
    std::size_t shares = 0;  // Includes the shares that still wait.
    std::uint64_t order = 0;
  };
  using Accounts = std::map<std::string, Account>;

 public:
  class Holder {
   public:
    virtual ~Holder() = default;
    // This callback must not use the pool.
    virtual void on_granted() = 0;
    virtual bool can_be_evicted() const = 0;
    virtual bool is_slow() const = 0;
    // Must destroy the holder's shares.
    virtual void evict() = 0;
  };

  enum class Victims : std::uint8_t { Slow, SlowOrOverTheirShare };

  // A share is granted at once or later, and is given back when it is destroyed.
  class Share {
   public:
    // The amount must not exceed the bound for one address.
    Share(FairPool& pool, Holder& holder, const Caller& caller, std::size_t amount = 1);
    Share(const Share&) = delete;
    Share& operator=(const Share&) = delete;
    ~Share();

    bool granted() const { return granted_; }
    bool exceeds_own_bound() const;
    // Evicts holders until this share is granted, or no victim is left. A caller that holds less than ours is never a
    // victim.
    void make_room(Victims victims);

   private:
    friend class FairPool;
    bool goes_before(const Share& other) const;
    bool may_evict(const Share& other, Victims victims) const;

    FairPool& pool_;
    Holder& holder_;
    std::size_t amount_;
    Accounts::iterator address_;
    Accounts::iterator origin_;
    std::list<Share*>::iterator place_;
    bool granted_ = false;
  };

  explicit FairPool(Bound bound) : bound_(bound) {}

  // Nothing is granted from now on.
  void close() { bound_ = {}; }

 private:
  Accounts::iterator join(Accounts& accounts, const std::string& name);
  void grant_waiting();

  Bound bound_;
  std::size_t held_ = 0;
  std::uint64_t last_order_ = 0;
  Accounts addresses_;
  Accounts origins_;
  std::list<Share*> waiting_;  // Both lists have the oldest share first.
  std::list<Share*> granted_;
};

}  // namespace alicorn::http
