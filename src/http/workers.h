#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

namespace alicorn::http {

// A fixed set of threads. Work that takes much memory belongs on few threads, and not behind a lock on many: the
// allocator keeps what a thread has freed for that thread.
class Workers {
 public:
  explicit Workers(std::size_t threads);
  // Waits for the jobs that are running, and drops the others.
  ~Workers();

  void post(std::move_only_function<void()> job);

  // Waits for the job, and passes on its result or its exception.
  template <typename Job>
  std::invoke_result_t<Job> run(Job job) {
    std::packaged_task<std::invoke_result_t<Job>()> task(std::move(job));
    auto result = task.get_future();
    post(std::move(task));
    return result.get();
  }

 private:
  std::move_only_function<void()> next_job();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::move_only_function<void()>> jobs_;
  bool stopped_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace alicorn::http
