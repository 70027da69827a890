#pragma once

#include <atomic>
#include <chrono>

#include "base/time.h"

namespace alicorn {

// The time of day, at a steady pace. It follows a jump of the system's clock only when it is told to. Thread-safe.
class WallClock {
 public:
  Instant now() const { return boot_.load() + uptime(); }

  // How far the system's clock is ahead of this one. The result is negative if it is behind.
  Duration system_lead() const { return system_boot() - boot_.load(); }
  void advance(Duration by) { boot_ = boot_.load() + by; }

 private:
  static Duration uptime() { return std::chrono::steady_clock::now().time_since_epoch(); }
  static Instant system_boot() { return std::chrono::system_clock::now() - uptime(); }

  std::atomic<Instant> boot_ = system_boot();
};

}  // namespace alicorn
