#include "kube/event_loop.h"

#include <algorithm>
#include <chrono>
#include <random>
#include <utility>

#include "base/check.h"

namespace alicorn::kube {
namespace {

constexpr Duration kLongestSleep = std::chrono::seconds(1);
// An exec plugin is killed after a minute. Other work on a side thread takes far less.
constexpr Duration kLongestSideWork = std::chrono::minutes(1);

}  // namespace

void EventLoop::run() {
  while (!stopped_) {
    const Moment next_round = now() + kLongestSleep;
    due_ = side_work_due_.empty() ? next_round : std::min(next_round, *side_work_due_.begin());
    transport_.run_until(timers_.empty() ? next_round : std::min(next_round, timers_.begin()->first));
    run_posted_tasks();
    run_due_timers();
  }
}

void EventLoop::stop() {
  stopped_ = true;
  transport_.wake();
}

void EventLoop::post(Task task) {
  {
    const std::scoped_lock lock(mutex_);
    posted_.push_back(std::move(task));
  }
  transport_.wake();
}

Duration EventLoop::stuck_for() const {
  const Moment present = now();
  return present - std::min(present, due_.load());
}

double EventLoop::jitter() {
  std::minstd_rand generator(random_state_);
  random_state_ = static_cast<std::uint32_t>(generator());
  return static_cast<double>(random_state_) / std::minstd_rand::modulus;
}

void EventLoop::run_posted_tasks() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mutex_);
    tasks.swap(posted_);
  }
  for (const Task& task : tasks) task();
}

void EventLoop::run_due_timers() {
  const Moment due = now();
  while (!timers_.empty() && timers_.begin()->first <= due) {
    Timer& timer = *timers_.begin()->second;
    const Task task = std::move(timer.task_);
    timer.cancel();
    task();
  }
}

void Timer::set(Duration delay, Task task) {
  cancel();
  task_ = std::move(task);
  position_ = loop_.timers_.emplace(loop_.now() + delay, this);
}

void Timer::cancel() {
  if (position_) loop_.timers_.erase(*position_);
  position_.reset();
}

void SideThread::start(Work work) {
  check(!busy_, "a side thread does one thing at a time");
  busy_ = true;
  const auto due = loop_.side_work_due_.insert(loop_.now() + kLongestSideWork);
  thread_ = std::jthread([this, due, work = std::move(work)](const std::stop_token& stop) {
    loop_.post([this, due, next = work(stop)] {
      loop_.side_work_due_.erase(due);
      busy_ = false;
      next();
    });
  });
}

}  // namespace alicorn::kube
