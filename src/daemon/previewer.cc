#include "daemon/previewer.h"

#include <sys/resource.h>
#include <unistd.h>

#include "plan/make_plan.h"

namespace alicorn {

std::optional<ChangePlan> Previewer::plan(const std::shared_ptr<const Configuration>& proposed) {
  constexpr int kNicest = 19;
  const std::unique_lock lock(busy_, std::try_to_lock);
  if (!lock) return std::nullopt;
  const Snapshot snapshot = loop_.snapshot();
  if (!snapshot.configuration) return std::nullopt;
  return thread_.run([&] {
    setpriority(PRIO_PROCESS, gettid(), kNicest);
    return plan::make_plan(snapshot, proposed);
  });
}

}  // namespace alicorn
