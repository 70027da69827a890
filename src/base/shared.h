#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <initializer_list>
#include <utility>

namespace alicorn {

// A value whose copies share their memory until one is edited. The default value takes none. Any thread may hold a
// copy.
template <typename Value>
class Shared {
 public:
  Shared() = default;
  Shared(Value value) : block_(value == none() ? nullptr : new Block(std::move(value))) {}
  template <typename Container = Value>
  Shared(std::initializer_list<typename Container::value_type> items) : Shared(Value(items)) {}

  const Value& operator*() const { return block_ ? block_->value : none(); }
  const Value* operator->() const { return &**this; }
  operator const Value&() const { return **this; }
  decltype(auto) operator[](const auto& key) const { return (**this)[key]; }

  // The reference must not be used once this has been copied.
  Value& edit() {
    if (!block_ || block_->use_count() != 1) block_ = new Block(**this);
    return block_->value;
  }
  void share_if_equal(const Shared& other) {
    if (block_ != other.block_ && **this == *other) block_ = other.block_;
  }

  bool operator==(const Shared& other) const { return block_ == other.block_ || **this == *other; }
  bool operator==(const Value& value) const { return **this == value; }

 private:
  struct Block : boost::intrusive_ref_counter<Block> {
    explicit Block(Value first) : value(std::move(first)) {}
    Value value;
  };

  static const Value& none() {
    static const Value value;
    return value;
  }

  boost::intrusive_ptr<Block> block_;  // Half the size of a std::shared_ptr, and every pod has many.
};

}  // namespace alicorn
