#pragma once

#include <string>

namespace alicorn::cli {

struct CompareOptions {
  std::string first;
  std::string second;
  int pause_seconds = 5;
  std::string output = "text";
};

// Prints the differences or an error. The exit code is like diff's: 0 for no differences, 1 for some, and 2 for an
// error.
int compare_schedulers(const CompareOptions& options);

}  // namespace alicorn::cli
