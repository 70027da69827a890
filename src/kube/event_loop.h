#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <stop_token>
#include <thread>
#include <vector>

#include "base/time.h"
#include "kube/transport.h"

namespace alicorn::kube {

class Timer;
using Task = std::function<void()>;

// Runs a transport's handlers, posted tasks and timers, in that order, on the thread that calls run(). What is built
// on a loop belongs to that thread, and must not be destroyed while the loop runs unless it says so.
class EventLoop {
 public:
  EventLoop(Transport& transport, std::uint32_t seed) : transport_(transport), random_state_(seed) {}

  void run();
  // The next three functions are thread-safe, and never block.
  void stop();
  void post(Task task);
  // How long the loop, or a side thread of it, has been overdue. A healthy loop iterates at least once a second.
  Duration stuck_for() const;

  Transport& transport() { return transport_; }
  Moment now() const { return transport_.now(); }
  // Returns a uniform random number in [0, 1).
  double jitter();

 private:
  friend class SideThread;
  friend class Timer;
  using Timers = std::multimap<Moment, Timer*>;

  void run_posted_tasks();
  void run_due_timers();

  Transport& transport_;
  std::uint32_t random_state_;
  Timers timers_;
  std::multiset<Moment> side_work_due_;

  std::atomic<Moment> due_ = Moment::max();
  std::atomic<bool> stopped_ = false;
  std::mutex mutex_;
  std::vector<Task> posted_;
};

// Runs a task once, later. It can be destroyed at any time.
class Timer {
 public:
  explicit Timer(EventLoop& loop) : loop_(loop) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { cancel(); }

  // Replaces what was set before. With no delay, the task runs once the handlers that are due have run.
  void set(Duration delay, Task task);
  void cancel();
  bool is_set() const { return position_.has_value(); }

 private:
  friend class EventLoop;

  EventLoop& loop_;
  Task task_;
  std::optional<EventLoop::Timers::iterator> position_;
};

// Keeps slow work off the loop, one job at a time. Its destructor asks the work to stop, and waits.
class SideThread {
 public:
  // The work returns a task, which then runs on the loop.
  using Work = std::function<Task(const std::stop_token&)>;

  explicit SideThread(EventLoop& loop) : loop_(loop) {}

  bool busy() const { return busy_; }
  void start(Work work);

 private:
  EventLoop& loop_;
  bool busy_ = false;
  std::jthread thread_;
};

}  // namespace alicorn::kube
