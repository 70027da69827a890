#pragma once

#include <memory>
#include <mutex>
#include <optional>

#include "daemon/engine_loop.h"
#include "http/workers.h"
#include "model/change_plan.h"

namespace alicorn {

// Plans a change against what the engine knows. The engine only hands over pointers, and the rehearsal takes only the
// processor time that nothing else wants. For any thread.
class Previewer {
 public:
  explicit Previewer(EngineLoop& loop) : loop_(loop) {}

  // Unset while another is under way, since each takes about as much memory as the engine, or if the engine has gone.
  std::optional<ChangePlan> plan(const std::shared_ptr<const Configuration>& proposed);

 private:
  EngineLoop& loop_;
  std::mutex busy_;
  http::Workers thread_{1};  // Of its own, since no thread may raise its priority again.
};

}  // namespace alicorn
