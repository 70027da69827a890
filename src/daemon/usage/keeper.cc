#include "daemon/usage/keeper.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <random>
#include <utility>

#include "daemon/engine_loop.h"
#include "usage/history_format.h"

namespace alicorn::usage {
namespace {

constexpr Duration kPauseUntilReady = std::chrono::milliseconds(200);
constexpr Duration kPauseAfterFailure = std::chrono::seconds(5);
// A larger history is written less often.
constexpr std::size_t kHistoryBytesPerPeriod = 64UZ << 10;

StoreState state_after(StoreError::Kind kind) {
  if (kind == StoreError::Kind::Forbidden) return StoreState::Forbidden;
  return kind == StoreError::Kind::Newer ? StoreState::Newer : StoreState::Failing;
}

}  // namespace

Keeper::Keeper(kube::Client& client, const std::string& namespace_name, const std::string& instance, EngineLoop& engine,
               api::Metrics& metrics)
    : engine_(engine),
      metrics_(metrics),
      writer_(fmt::format("{}_{:08x}", instance, std::random_device()())),
      store_({client, namespace_name,
              [this] {
                const std::scoped_lock lock(mutex_);
                return write_limit_;
              },
              stop_.get_token()},
             [this](const std::string& warning) { log_->warn(warning); }) {
  set_state(StoreState::Loading);
  thread_ = std::jthread([this] { run(); });
}

Keeper::~Keeper() {
  stop_.request_stop();
  thread_.join();
  engine_.usage().set_store_status({});
  metrics_.set_usage_stored(std::nullopt);
}

void Keeper::set_write_limit(std::optional<kube::Moment> limit) {
  const std::scoped_lock lock(mutex_);
  write_limit_ = limit;
}

void Keeper::finish(std::shared_ptr<std::promise<void>> over) {
  const std::scoped_lock lock(mutex_);
  finishing_ = std::move(over);
  changed_.notify_all();
}

void Keeper::run() {
  for (Duration pause{};;) {
    std::unique_lock lock(mutex_);
    const bool is_last = changed_.wait_for(lock, stop_.get_token(), pause, [this] { return finishing_ != nullptr; });
    lock.unlock();
    if (stop_.stop_requested()) return;
    pause = round(is_last);
    if (is_last) break;
  }
  const std::scoped_lock lock(mutex_);
  finishing_->set_value();
}

Duration Keeper::round(bool is_last) {
  const auto attempt = [&] {
    const auto loaded = load();
    return loaded ? save(is_last) : std::unexpected(loaded.error());
  };
  OrStoreError<bool> saved = attempt();
  // That is how a lost answer shows, and a late write of the previous leader.
  if (!saved && saved.error().kind == StoreError::Kind::Conflict) {
    is_loaded_ = false;
    saved = attempt();
  }
  if (stop_.stop_requested()) return {};
  if (!saved) return note_failure(saved.error());
  if (!*saved) return kPauseUntilReady;
  if (std::exchange(logged_, std::nullopt)) log_->info("Usage is being stored again.");
  set_state(StoreState::Working);
  return kPeriod;
}

OrStoreError<void> Keeper::load() {
  if (is_loaded_) return {};
  auto history = store_.load_history();
  if (!history) return std::unexpected(history.error());
  if (*history && !has_given_history_) {
    engine_.post(HistoryLoaded{std::make_shared<const History>(**history)});
  }
  has_given_history_ = true;
  stored_history_ = std::move(*history).value_or(History());

  auto usage = store_.load_usage();
  if (!usage) return std::unexpected(usage.error());
  // Unless another scheduler has written since, the book in memory has all that the store has, or has lost.
  const bool is_anothers = usage->writer && *usage->writer != writer_;
  if (usage->book && (is_anothers || !has_given_usage_)) {
    status_.stored_through = usage->book->through;
    engine_.restore_usage(*std::move(usage->book));
  }
  has_given_usage_ = is_loaded_ = true;
  set_state(status_.state == StoreState::Loading ? StoreState::Working : status_.state);
  return {};
}

OrStoreError<bool> Keeper::save(bool is_last) {
  engine_.update_usage();
  const std::optional<Book> book = engine_.usage().book_to_store();
  if (!book) return false;
  if (auto saved = store_.save_usage(*book, writer_); !saved) return std::unexpected(saved.error());
  status_.stored_through = book->through;
  if (auto saved = save_history(is_last); !saved) return std::unexpected(saved.error());
  return true;
}

OrStoreError<void> Keeper::save_history(bool is_last) {
  const auto now = std::chrono::steady_clock::now();
  if (now < history_due_ && !is_last) return {};
  std::optional<History> history = engine_.learnt_history();
  if (!history || (history->runs == stored_history_.runs && history->use == stored_history_.use)) return {};
  std::string packed = pack_history(*history);
  const auto periods = static_cast<Duration::rep>(packed.size() / kHistoryBytesPerPeriod);
  if (auto saved = store_.save_history(std::move(packed)); !saved) return saved;
  stored_history_ = *std::move(history);
  history_due_ = now + periods * kPeriod;
  return {};
}

Duration Keeper::note_failure(const StoreError& error) {
  if (error.kind == StoreError::Kind::NotLeading) return kPauseUntilReady;
  if (error.kind == StoreError::Kind::Conflict) is_loaded_ = false;
  metrics_.usage_store_failed();
  if (std::exchange(logged_, error.kind) != error.kind) {
    log_->warn("Usage is kept only in memory until it can be stored. {}", error.message);
  }
  set_state(state_after(error.kind));
  const bool may_pass = error.kind == StoreError::Kind::Transient || error.kind == StoreError::Kind::Conflict;
  return may_pass ? kPauseAfterFailure : kPeriod;
}

void Keeper::set_state(StoreState state) {
  status_.state = state;
  engine_.usage().set_store_status(status_);
  metrics_.set_usage_stored(status_.stored_through);
}

}  // namespace alicorn::usage
