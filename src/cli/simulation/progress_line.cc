#include "cli/simulation/progress_line.h"

#include <unistd.h>

#include <cstdio>

namespace alicorn::cli {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(250);
constexpr const char* kWipeLine = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine()
    : due_(std::chrono::steady_clock::now() + kProgressInterval), wanted_(isatty(STDERR_FILENO) == 1) {}

ProgressLine::~ProgressLine() {
  if (shown_) std::fputs(kWipeLine, stderr);
}

void ProgressLine::update(const std::function<std::string()>& text) {
  if (!wanted_ || std::chrono::steady_clock::now() < due_) return;
  std::fputs((kWipeLine + text()).c_str(), stderr);
  shown_ = true;
  due_ = std::chrono::steady_clock::now() + kProgressInterval;
}

}  // namespace alicorn::cli
