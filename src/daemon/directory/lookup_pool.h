#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "daemon/directory/directory.h"
#include "kube/event_loop.h"
#include "model/facts.h"

namespace alicorn::directory {

// Runs a few lookups at a time, off the loop, and answers each exactly once. The account database has no time-out of
// its own, so a lookup that takes too long is answered as failed, and its thread is left to end when it can.
class LookupPool {
 public:
  static constexpr std::size_t kMostRunning = 8;
  static constexpr std::size_t kMostThreads = 64;

  LookupPool(kube::EventLoop& loop, Directory directory, Duration timeout,
             std::function<void(GroupsLookedUp)> on_answer);
  LookupPool(const LookupPool&) = delete;
  LookupPool& operator=(const LookupPool&) = delete;
  ~LookupPool();

  void look_up(std::string user);

 private:
  // The only state that a lookup thread may touch, since the thread can outlive the pool.
  struct Shared {
    Directory directory;
    std::mutex mutex;
    LookupPool* pool = nullptr;
  };
  struct Running {
    explicit Running(kube::EventLoop& loop) : deadline(loop) {}
    std::string user;
    kube::Timer deadline;
  };

  void start_waiting();
  void start(std::string user);
  void answer(std::uint64_t lookup, Groups groups);

  kube::EventLoop& loop_;
  Duration timeout_;
  std::function<void(GroupsLookedUp)> on_answer_;
  std::shared_ptr<Shared> shared_ = std::make_shared<Shared>();
  std::deque<std::string> waiting_;
  std::map<std::uint64_t, Running> running_;
  std::uint64_t started_ = 0;
  std::size_t threads_ = 0;
};

}  // namespace alicorn::directory
