#include "daemon/directory/lookup_pool.h"

#include <thread>
#include <utility>

namespace alicorn::directory {

LookupPool::LookupPool(kube::EventLoop& loop, Directory directory, Duration timeout,
                       std::function<void(GroupsLookedUp)> on_answer)
    : loop_(loop), timeout_(timeout), on_answer_(std::move(on_answer)) {
  shared_->directory = std::move(directory);
  shared_->pool = this;
}

LookupPool::~LookupPool() {
  const std::scoped_lock lock(shared_->mutex);
  shared_->pool = nullptr;
}

void LookupPool::look_up(std::string user) {
  waiting_.push_back(std::move(user));
  start_waiting();
}

void LookupPool::start_waiting() {
  for (; !waiting_.empty() && running_.size() < kMostRunning; waiting_.pop_front()) {
    if (threads_ < kMostThreads) {
      start(std::move(waiting_.front()));
    } else {
      on_answer_(
          {.user = std::move(waiting_.front()), .groups = std::unexpected("the directory has stopped answering")});
    }
  }
}

void LookupPool::start(std::string user) {
  const std::uint64_t lookup = ++started_;
  Running& running = running_.try_emplace(lookup, loop_).first->second;
  running.user = user;
  running.deadline.set(timeout_, [this, lookup] {
    answer(lookup, std::unexpected("the directory did not answer within " + format_duration(timeout_)));
  });

  ++threads_;
  std::thread([shared = shared_, lookup, user = std::move(user)] {
    Groups groups = shared->directory(user);
    const std::scoped_lock lock(shared->mutex);
    if (shared->pool == nullptr) return;
    shared->pool->loop_.post([pool = shared->pool, lookup, groups = std::move(groups)] {
      --pool->threads_;
      pool->answer(lookup, groups);
    });
  }).detach();
}

void LookupPool::answer(std::uint64_t lookup, Groups groups) {
  if (auto ended = running_.extract(lookup))
    on_answer_({.user = std::move(ended.mapped().user), .groups = std::move(groups)});
  start_waiting();
}

}  // namespace alicorn::directory
