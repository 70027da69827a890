#pragma once

#include <chrono>
#include <functional>
#include <string>

namespace alicorn::cli {

// A line on standard error that keeps being rewritten, if that is a terminal and the work takes long. It is wiped at
// the end.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine();

  // Calls `text` only when the line is due, so most calls are cheap.
  void update(const std::function<std::string()>& text);

 private:
  std::chrono::steady_clock::time_point due_;
  bool wanted_;
  bool shown_ = false;
};

}  // namespace alicorn::cli
