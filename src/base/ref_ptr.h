#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

namespace alicorn {

struct RefCounted {
  std::atomic<std::uint32_t> holders = 1;
};

// Half the size of a std::shared_ptr, for what every pod has many of. A Block is RefCounted, and has destroy().
template <typename Block>
class RefPtr {
 public:
  RefPtr() = default;
  explicit RefPtr(Block* fresh) : block_(fresh) {}
  RefPtr(const RefPtr& other) : block_(other.block_) {
    if (block_ != nullptr) block_->holders.fetch_add(1, std::memory_order_relaxed);
  }
  RefPtr(RefPtr&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  RefPtr& operator=(RefPtr other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~RefPtr() {
    if (block_ != nullptr && block_->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) block_->destroy();
  }

  Block* operator->() const { return block_; }
  explicit operator bool() const { return block_ != nullptr; }
  bool is_only_holder() const { return block_ != nullptr && block_->holders.load(std::memory_order_acquire) == 1; }
  bool operator==(const RefPtr&) const = default;

 private:
  Block* block_ = nullptr;
};

}  // namespace alicorn
