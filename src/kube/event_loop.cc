#include "kube/event_loop.h"

#include <random>
#include <utility>

#include "base/check.h"

namespace alicorn::kube {

void EventLoop::run() {
  while (!stopped_) {
    transport_.run_until(timers_.empty() ? Moment::max() : timers_.begin()->first);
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
  thread_ = std::jthread([this, work = std::move(work)](const std::stop_token& stop) {
    loop_.post([this, next = work(stop)] {
      busy_ = false;
      next();
    });
  });
}

}  // namespace alicorn::kube
