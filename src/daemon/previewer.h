#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "daemon/engine_loop.h"
#include "http/workers.h"
#include "model/change_plan.h"

namespace alicorn {

// Plans a change against what the engine knows. The engine only hands over pointers, and the dry run takes only the
// processor time that nothing else wants. Thread-safe.
class Previewer {
 public:
  explicit Previewer(EngineLoop& loop) : loop_(loop) {}

  // Returns nullopt if the engine has stopped, or while another plan is under way, since each plan takes about as much
  // memory as the engine.
  std::optional<ChangePlan> plan(const std::shared_ptr<const Configuration>& proposed);

 private:
  EngineLoop& loop_;
  std::mutex busy_;
  http::Workers thread_{1};  // A dedicated thread, since a thread cannot raise its priority again.
};

}  // namespace alicorn
