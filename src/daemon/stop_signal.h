#pragma once

#include "base/time.h"

namespace alicorn {

// While it lives, SIGTERM and SIGINT ask for an orderly stop; the same signal again ends the process at once. SIGPIPE
// is ignored, so that a closed connection is an error value. At most one may exist.
class StopSignal {
 public:
  StopSignal();
  StopSignal(const StopSignal&) = delete;
  StopSignal& operator=(const StopSignal&) = delete;
  ~StopSignal();

  // Has the same effect as a signal. Thread-safe.
  void request() const;

  void wait() const;
  // Returns whether a stop has been asked for, before or during the wait.
  bool wait_for(Duration timeout) const;

 private:
  int event_;
};

}  // namespace alicorn
