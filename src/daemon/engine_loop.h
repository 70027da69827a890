#pragma once

#include <condition_variable>
#include <cstddef>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "api/event_log.h"
#include "base/time.h"
#include "daemon/wall_clock.h"
#include "engine/engine.h"

namespace alicorn {

// The one thread that owns the engine. It sleeps unless a fact arrives, a deadline passes or a view is asked for.
class EngineLoop {
 public:
  // Runs on the engine thread after each step that has effects other than WakeAt. It may post, and must neither ask
  // for a view nor wait for a thread that posts.
  using EffectSink = std::function<void(Effects)>;

  static constexpr std::size_t kInboxCapacity = 8192;

  explicit EngineLoop(EffectSink sink);
  ~EngineLoop();

  // From any thread. The facts of one call reach the engine in one batch, and the loop adds the time. Waits while the
  // inbox is full, except on the engine thread.
  void post(Fact fact);
  void post(std::vector<Fact> facts);

  // The state after every fact that was posted before this call. Null once stopped.
  std::shared_ptr<const ClusterView> view(ViewScope scope);

  // What the engine has done. A step is in it before its effects are carried out.
  const api::EventLog& events() const { return events_; }

  // Ends the thread: the sink is not called again, waiting callers return, and later facts are dropped.
  void stop();

 private:
  using ViewPtr = std::shared_ptr<const ClusterView>;

  struct ViewRequest {
    ViewScope scope;
    std::promise<ViewPtr> answer;
  };

  struct Work {
    std::vector<Fact> facts;  // The first is a slot for the time.
    std::vector<ViewRequest> requests;
  };

  void run();
  std::optional<Work> wait_for_work();
  void step(std::vector<Fact> facts);
  void keep_records(const std::vector<Fact>& facts);
  ViewPtr current_view(ViewScope scope);

  // Only the engine thread touches these.
  EffectSink sink_;
  Engine engine_;
  WallClock clock_;
  Instant wake_at_ = kNever;
  // Weak, so that a view lasts only as long as its readers. A step outdates both.
  std::weak_ptr<const ClusterView> queues_view_;
  std::weak_ptr<const ClusterView> full_view_;

  api::EventLog events_;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  Work inbox_ = {.facts = {TimeIs{}}};
  std::thread::id engine_thread_;
  bool stopped_ = false;

  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace alicorn
