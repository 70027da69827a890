#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <boost/smart_ptr/intrusive_ref_counter.hpp>
#include <cstdint>
#include <string>
#include <string_view>

namespace alicorn {

// Text that never changes, in one allocation that all copies share. Any thread may hold a copy.
class SharedText {
 public:
  SharedText() = default;
  SharedText(std::string_view text);
  SharedText(const std::string& text) : SharedText(std::string_view(text)) {}
  SharedText(const char* text) : SharedText(std::string_view(text)) {}

  std::string_view view() const { return block_ ? std::string_view(block_->text(), block_->size) : ""; }
  std::string string() const { return std::string(view()); }
  bool empty() const { return !block_; }

  bool operator==(const SharedText& other) const { return view() == other.view(); }

 private:
  // The characters follow it.
  struct Block : boost::intrusive_ref_counter<Block> {
    std::uint32_t size = 0;

    char* text() { return reinterpret_cast<char*>(this + 1); }
    static void* operator new(std::size_t bytes) { return ::operator new(bytes); }
    // The default would report the wrong size to the allocator.
    static void operator delete(void* block) { ::operator delete(block); }
  };

  boost::intrusive_ptr<Block> block_;
};

}  // namespace alicorn
