#include "growth/allocations.h"

#include <malloc.h>

#include <cstdlib>
#include <new>

namespace {

std::size_t allocated = 0;
std::size_t freed = 0;

}  // namespace

// Not inlined, or g++ would take the calls of malloc and free for a mismatch with new and delete.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  void* block = std::malloc(size);
  allocated += malloc_usable_size(block);
  return block;
}

[[gnu::noinline]] void* operator new(std::size_t size) {
  void* block = operator new(size, std::nothrow);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

[[gnu::noinline]] void operator delete(void* block) noexcept {
  freed += malloc_usable_size(block);
  std::free(block);
}

[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

namespace alicorn::test {

std::size_t bytes_ever_allocated() { return allocated; }
std::size_t bytes_in_use() { return allocated - freed; }

}  // namespace alicorn::test
