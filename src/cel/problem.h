#pragma once

#include <cstddef>
#include <string>

namespace alicorn::cel {

// Why an expression does not compile.
struct Problem {
  std::string cause;
  std::size_t offset = 0;  // Into the expression, in bytes.
};

}  // namespace alicorn::cel
