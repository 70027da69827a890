#pragma once

#include <chrono>
#include <condition_variable>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <string>
#include <thread>

#include "api/metrics.h"
#include "daemon/logging.h"
#include "daemon/usage/store.h"
#include "usage/reading.h"

namespace alicorn {
class EngineLoop;
}

namespace alicorn::usage {

// For one term as leader, on a thread of its own: gives the engine what is stored, and then stores what it learns.
// Scheduling never waits for it.
class Keeper {
 public:
  static constexpr Duration kPeriod = std::chrono::minutes(1);

  Keeper(kube::Client& client, const std::string& namespace_name, const std::string& instance, EngineLoop& engine,
         api::Metrics& metrics);
  // Abandons a call that is under way.
  ~Keeper();

  // The time by which a write that starts now must have ended, or nullopt if none may start.
  void set_write_limit(std::optional<kube::Moment> limit);
  // Stores once more, and then stops. `over` is kept when that has ended, however it did.
  void finish(std::shared_ptr<std::promise<void>> over);

 private:
  void run();
  OrStoreError<void> load();
  // Returns false if the engine has nothing to store yet.
  OrStoreError<bool> save(bool is_last);
  OrStoreError<void> save_history(bool is_last);
  // Returns the pause before the next round.
  Duration round(bool is_last);
  Duration note_failure(const StoreError& error);
  void set_state(StoreState state);

  EngineLoop& engine_;
  api::Metrics& metrics_;
  const std::string writer_;  // Tells this term's writes from all others.
  std::shared_ptr<spdlog::logger> log_ = logger_for("shim.usage");
  std::stop_source stop_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  std::optional<kube::Moment> write_limit_;
  std::shared_ptr<std::promise<void>> finishing_;

  // Only the thread touches these.
  Store store_;
  StoreStatus status_;
  bool is_loaded_ = false;
  bool has_given_history_ = false;
  bool has_given_usage_ = false;
  std::optional<StoreError::Kind> logged_;
  History stored_history_;
  std::chrono::steady_clock::time_point history_due_;

  std::jthread thread_;
};

}  // namespace alicorn::usage
