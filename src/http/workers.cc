#include "http/workers.h"

namespace alicorn::http {

Workers::Workers(std::size_t threads) {
  threads_.reserve(threads);
  while (threads_.size() < threads) {
    threads_.emplace_back([this] {
      while (auto job = next_job()) job();
    });
  }
}

Workers::~Workers() {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  changed_.notify_all();
}

void Workers::post(std::move_only_function<void()> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.push_back(std::move(job));
  changed_.notify_one();
}

std::move_only_function<void()> Workers::next_job() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [this] { return stopped_ || !jobs_.empty(); });
  if (stopped_) return nullptr;
  auto job = std::move(jobs_.front());
  jobs_.pop_front();
  return job;
}

}  // namespace alicorn::http
