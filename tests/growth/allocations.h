#pragma once

#include <cstddef>

namespace alicorn::test {

// Counted by this program's own operator new, so they are the same on every run, as times would not be.
std::size_t bytes_ever_allocated();
std::size_t bytes_in_use();

}  // namespace alicorn::test
