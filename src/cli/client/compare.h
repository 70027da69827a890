#pragma once

#include <string>

namespace alicorn::cli {

struct CompareOptions {
  std::string first;
  std::string second;
  int pause_seconds = 5;
  std::string output = "text";
};

// Prints the differences or an error. The exit code is as diff's: 0 for none, 1 for some, and 2 for trouble.
int compare_schedulers(const CompareOptions& options);

}  // namespace alicorn::cli
