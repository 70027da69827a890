#include "daemon/engine_loop.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>
#include <variant>

namespace alicorn {

EngineLoop::EngineLoop(EffectSink sink) : sink_(std::move(sink)), thread_([this] { run(); }) {}

EngineLoop::~EngineLoop() { stop(); }

void EngineLoop::post(Fact fact) {
  std::vector<Fact> facts;
  facts.push_back(std::move(fact));
  post(std::move(facts));
}

void EngineLoop::post(std::vector<Fact> facts) {
  if (facts.empty()) return;
  std::unique_lock lock(mutex_);
  if (std::this_thread::get_id() != engine_thread_) {
    has_room_.wait(lock, [this] { return stopped_ || inbox_.facts.size() <= kInboxCapacity; });
  }
  if (stopped_) return;
  std::ranges::move(facts, std::back_inserter(inbox_.facts));
  lock.unlock();
  has_work_.notify_one();
}

std::shared_ptr<const ClusterView> EngineLoop::view(ViewScope scope) {
  std::unique_lock lock(mutex_);
  if (stopped_) return nullptr;
  std::future<ViewPtr> answer = inbox_.requests.emplace_back(scope).answer.get_future();
  lock.unlock();
  has_work_.notify_one();
  return answer.get();
}

void EngineLoop::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopped_ = true;
    for (ViewRequest& request : inbox_.requests) request.answer.set_value(nullptr);
    inbox_.requests.clear();
  }
  has_work_.notify_one();
  has_room_.notify_all();
  std::call_once(joined_, [this] { thread_.join(); });
}

void EngineLoop::run() {
  {
    const std::lock_guard lock(mutex_);
    engine_thread_ = std::this_thread::get_id();
  }
  while (std::optional<Work> work = wait_for_work()) {
    if (work->facts.size() > 1 || wake_at_ <= clock_.now()) step(std::move(work->facts));
    for (ViewRequest& request : work->requests) request.answer.set_value(current_view(request.scope));
  }
}

std::optional<EngineLoop::Work> EngineLoop::wait_for_work() {
  std::unique_lock lock(mutex_);
  const auto has_work = [this] { return stopped_ || inbox_.facts.size() > 1 || !inbox_.requests.empty(); };
  if (wake_at_ == kNever) {
    has_work_.wait(lock, has_work);
  } else if (const Instant now = clock_.now(); wake_at_ > now) {
    has_work_.wait_for(lock, wake_at_ - now, has_work);
  }
  if (stopped_) return std::nullopt;
  has_room_.notify_all();
  return std::exchange(inbox_, Work{.facts = {TimeIs{}}});
}

void EngineLoop::step(std::vector<Fact> facts) {
  facts.front() = TimeIs{clock_.now()};
  Effects effects = engine_.step(facts);
  keep_records(facts);
  queues_view_.reset();
  full_view_.reset();

  wake_at_ = kNever;
  for (const Effect& effect : effects) {
    if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = std::min(wake_at_, wake->when);
  }
  std::erase_if(effects, [](const Effect& effect) { return std::holds_alternative<WakeAt>(effect); });
  if (!effects.empty()) sink_(std::move(effects));
}

void EngineLoop::keep_records(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) {
    if (const auto* changed = std::get_if<ConfigurationChanged>(&fact)) {
      events_.configure(changed->configuration->settings.events);
    }
  }
  events_.append(engine_.take_records());
}

EngineLoop::ViewPtr EngineLoop::current_view(ViewScope scope) {
  std::weak_ptr<const ClusterView>& shared = scope == ViewScope::Full ? full_view_ : queues_view_;
  ViewPtr view = shared.lock();
  if (!view) shared = view = std::make_shared<const ClusterView>(engine_.view(scope));
  return view;
}

}  // namespace alicorn
