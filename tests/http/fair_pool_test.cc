#include "http/fair_pool.h"

#include <gmock/gmock.h>

#include <deque>
#include <optional>

namespace alicorn::http {
namespace {

using enum FairPool::Victims;

struct PoolUser : FairPool::Holder {
  void on_granted() override {}
  bool can_be_evicted() const override { return evictable; }
  bool is_slow() const override { return slow; }
  void evict() override { share.reset(); }
  bool holds() const { return share && share->granted(); }

  std::optional<FairPool::Share> share;
  bool evictable = true;
  bool slow = false;
};

struct PoolScene {
  explicit PoolScene(Bound bound) : pool(bound) {}

  PoolUser& ask(const Caller& caller, std::size_t amount = 1) {
    PoolUser& user = users.emplace_back();
    user.share.emplace(pool, user, caller, amount);
    return user;
  }

  FairPool pool;
  std::deque<PoolUser> users;
};

TEST(FairPool, HoldsBothBoundsAndGrantsWhatComesFree) {
  PoolScene scene({.in_all = 10, .per_address = 6});
  PoolUser& first = scene.ask({"a"}, 6);
  const PoolUser& over_own = scene.ask({"a"}, 1);
  EXPECT_TRUE(scene.ask({"b"}, 4).holds());
  const PoolUser& over_all = scene.ask({"c"}, 1);
  EXPECT_FALSE(over_own.holds() || over_all.holds());
  first.share.reset();
  EXPECT_TRUE(over_own.holds() && over_all.holds());
}

TEST(FairPool, ALongLineOfOneCallerCostsAnotherOneTurn) {
  for (const Caller& other : {Caller{"b"}, Caller{"a", "behind the same proxy"}}) {
    PoolScene scene({.in_all = 1, .per_address = 1});
    for (int i = 0; i < 10; ++i) scene.ask({"a"});
    const PoolUser& late = scene.ask(other);
    scene.users[0].share.reset();
    scene.users[1].share.reset();
    EXPECT_TRUE(late.holds());
  }
}

TEST(FairPool, NamingManyOriginsBuysNothingFromAnotherAddress) {
  PoolScene scene({.in_all = 3, .per_address = 2});
  for (const char* origin : {"1", "2", "3"}) scene.ask({"a", origin});
  PoolUser& other = scene.ask({"b"});
  other.slow = true;
  scene.users[0].evictable = scene.users[1].evictable = false;
  scene.users[2].share->make_room(SlowOrOverTheirShare);
  EXPECT_FALSE(scene.users[2].holds());
  EXPECT_TRUE(other.holds());
}

TEST(FairPool, OnlyWhoHoldsMoreGivesWay) {
  PoolScene scene({.in_all = 4, .per_address = 4});
  PoolUser& modest = scene.ask({"modest"});
  modest.slow = true;
  for (int i = 0; i < 3; ++i) scene.ask({"greedy"});
  PoolUser& fourth = scene.ask({"greedy"});
  fourth.share->make_room(SlowOrOverTheirShare);
  EXPECT_FALSE(fourth.holds());

  modest.slow = false;
  PoolUser& newcomer = scene.ask({"new"});
  newcomer.share->make_room(Slow);
  EXPECT_FALSE(newcomer.holds());
  newcomer.share->make_room(SlowOrOverTheirShare);
  EXPECT_TRUE(newcomer.holds() && modest.holds());
  EXPECT_FALSE(scene.users[3].share) << "the newest goes";
}

TEST(FairPool, ACallerDisplacesItsOwnOnlyIfTheyAreSlow) {
  PoolScene scene({.in_all = 2, .per_address = 1});
  PoolUser& first = scene.ask({"a"});
  PoolUser& second = scene.ask({"a"});
  second.share->make_room(SlowOrOverTheirShare);
  EXPECT_TRUE(first.holds());
  first.slow = true;
  second.share->make_room(Slow);
  EXPECT_TRUE(second.holds());
}

}  // namespace
}  // namespace alicorn::http
