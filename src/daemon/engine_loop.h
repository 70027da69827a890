#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "api/event_log.h"
#include "api/history.h"
#include "api/metrics.h"
#include "base/time.h"
#include "daemon/request_pacer.h"
#include "daemon/view_count.h"
#include "engine/engine.h"
#include "usage/recorder.h"

namespace alicorn {

// The one thread that owns the engine. It sleeps unless a fact arrives, a deadline passes or it is asked something.
class EngineLoop {
 public:
  // Runs on the engine thread after each step that has effects other than WakeAt. It may post facts, but must neither
  // query the engine nor wait for a thread that posts.
  using EffectSink = std::function<void(Effects)>;

  static constexpr std::size_t kInboxCapacity = 8192;

  explicit EngineLoop(EffectSink sink, std::shared_ptr<api::Metrics> metrics = std::make_shared<api::Metrics>(),
                      Duration history_period = api::History::kPeriod,
                      std::function<Instant()> clock = std::chrono::system_clock::now);
  ~EngineLoop();

  // Thread-safe. The facts of one call reach the engine in one batch, and the loop adds the time. Waits while the inbox
  // is full, except on the engine thread.
  void post(Fact fact);
  void post(std::vector<Fact> facts);

  // These answer from the state after every fact that was posted before the call, or return nothing once the loop has
  // stopped. All but the smaller views are costly, and are rate-limited while the engine is busy. A new view also waits
  // while http::kMostViews older ones of its scope are held.
  std::shared_ptr<const ClusterView> view(ViewScope scope);
  Snapshot snapshot(std::size_t most_objects = Engine::kUnlimited);
  std::optional<PodExplanation> explain_pod(const std::string& namespace_name, const std::string& name);
  std::optional<ApplicationExplanation> explain_application(const std::string& id);
  std::optional<std::vector<std::string>> audit();
  std::optional<History> learnt_history();

  // Brings usage() up to the present.
  void update_usage();
  // Has usage() go on with a stored book.
  void restore_usage(usage::Book stored);

  // Like view(), but a full view is reused for twice the pause that building it causes, so that polling leaves time for
  // other requests.
  std::shared_ptr<const ClusterView> recent_view(ViewScope scope);

  // From now on `notify` runs on the engine thread whenever pods wait and the state has changed. It must be quick.
  void on_change_while_pods_wait(std::function<void()> notify);

  // Replaces the engine with an empty one. Once this returns, the sink gets no more effects of the old engine.
  // `between` runs on the engine thread between the two, which is the only moment at which the clock may be set back.
  void reset_engine(const std::function<void()>& between = [] {});

  // Returns how long the thread has been at its present step or request. It never blocks.
  Duration busy_for() const;

  // These record what the engine has done. A step shows in them before its effects are carried out.
  api::EventLog& events() { return events_; }
  usage::Recorder& usage() { return usage_; }
  const api::Metrics& metrics() const { return *metrics_; }

  const api::History& history() const { return history_; }

  // Makes waiting callers return, and drops later facts. A step that is under way goes on.
  void close_inbox();
  // Closes the inbox and waits for the step that is under way, so that the sink is not called again.
  void stop();

 private:
  using ViewPtr = std::shared_ptr<const ClusterView>;

  enum class Cost : std::uint8_t { Cheap, Costly };

  struct Request {
    std::function<void()> job;
    std::promise<void> over;
  };

  struct Work {
    std::vector<Fact> facts = {TimeIs{}};  // The first fact is a slot for the step's time.
    std::vector<Request> cheap;
    std::vector<Request> costly;
  };

  // Returns once the job has run on the engine thread, or never will.
  void ask(Cost cost, std::function<void()> job);

  // `made` runs on the engine thread, and is told how long the view took.
  ViewPtr ask_for_view(ViewScope scope, const std::function<void(const ViewPtr&, Duration)>& made);

  void run();
  std::optional<Work> wait_for_work();
  void catch_up();
  void step(std::vector<Fact> facts);
  void notify_of_changes();
  void publish_report(const std::vector<Fact>& facts);
  void sample_history();
  static void serve(std::vector<Request>& requests, RequestPacer& pacer);
  // Returns null if too many views of that scope are held.
  ViewPtr current_view(ViewScope scope);

  std::shared_ptr<api::Metrics> metrics_;
  api::EventLog events_;
  api::History history_;
  usage::Recorder usage_;
  const std::array<std::shared_ptr<ViewCount>, kViewScopes> view_counts_ = {
      std::make_shared<ViewCount>(), std::make_shared<ViewCount>(), std::make_shared<ViewCount>(),
      std::make_shared<ViewCount>()};  // By scope.

  // Only the engine thread touches these.
  EffectSink sink_;
  Engine engine_;
  std::shared_ptr<const Configuration> configuration_;
  std::function<Instant()> now_;
  RequestPacer cheap_pacer_;  // Separate, so that a state dump never delays a scrape.
  RequestPacer costly_pacer_;
  std::function<void()> on_change_;
  std::optional<std::uint64_t> changes_notified_;
  Instant stepped_at_;
  Instant wake_at_ = kNever;
  Duration history_period_;
  Instant sample_at_ = now_() + history_period_;
  // The latest view of each scope. The pointers are weak, so that a view lasts only as long as its readers. A step
  // clears them.
  std::array<std::weak_ptr<const ClusterView>, kViewScopes> views_;

  static constexpr auto kIdle = std::chrono::steady_clock::time_point::max();
  std::atomic<std::chrono::steady_clock::time_point> busy_since_ = kIdle;

  std::mutex mutex_;
  std::condition_variable has_work_;
  std::condition_variable has_room_;
  Work inbox_;
  ViewPtr recent_;  // Kept until it is replaced, or until the next sample of the history.
  std::chrono::steady_clock::time_point recent_until_;
  std::thread::id engine_thread_;
  bool stopped_ = false;

  std::once_flag joined_;
  std::thread thread_;
};

}  // namespace alicorn
