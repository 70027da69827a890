#pragma once

#include <condition_variable>
#include <cstddef>
#include <memory>
#include <mutex>
#include <utility>

#include "http/limits.h"
#include "model/view.h"

namespace alicorn {

// Counts the views of one scope that anybody still holds. Thread-safe.
class ViewCount : public std::enable_shared_from_this<ViewCount> {
 public:
  std::shared_ptr<const ClusterView> add(ClusterView view) {
    update([this] { ++count_; });
    return {new ClusterView(std::move(view)), [self = shared_from_this()](const ClusterView* gone) {
              delete gone;
              self->update([&] { --self->count_; });
            }};
  }

  bool is_full() {
    const std::scoped_lock lock(mutex_);
    return count_ >= http::kMostViews;
  }

  // Waits until another view is allowed, or close() is called.
  void await_room() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closed_ || count_ < http::kMostViews; });
  }

  void close() {
    update([this] { closed_ = true; });
  }

 private:
  template <typename Edit>
  void update(Edit edit) {
    const std::scoped_lock lock(mutex_);
    edit();
    changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::size_t count_ = 0;
  bool closed_ = false;
};

}  // namespace alicorn
