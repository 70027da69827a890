#include "daemon/engine_loop.h"

#include <algorithm>
#include <chrono>
#include <iterator>
#include <utility>
#include <variant>

#include "daemon/logging.h"

namespace alicorn {
namespace {

// Pauses are in real time. The engine's clock may jump, or stand still as the demo's does, and they would never end.
Instant pacing_time() { return Instant(std::chrono::steady_clock::now().time_since_epoch()); }

Engine new_engine(api::Metrics& metrics) {
  return Engine(&metrics.probe(), WaitStatuses::Posted, Engine::kAdmissionsPerStep);
}

}  // namespace

EngineLoop::EngineLoop(EffectSink sink, std::shared_ptr<api::Metrics> metrics, Duration history_period,
                       std::function<Instant()> clock)
    : metrics_(std::move(metrics)),
      sink_(std::move(sink)),
      engine_(new_engine(*metrics_)),
      now_(std::move(clock)),
      history_period_(history_period),
      thread_([this] { run(); }) {}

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
  return ask_for_view(scope, [](const ViewPtr& /*view*/, Duration /*cost*/) {});
}

std::shared_ptr<const ClusterView> EngineLoop::recent_view(ViewScope scope) {
  using std::chrono::steady_clock;
  if (scope != ViewScope::Full) return view(scope);
  if (const std::scoped_lock lock(mutex_); recent_ && steady_clock::now() < recent_until_) return recent_;
  ViewPtr outdated;  // This thread frees the old view, to spare the engine's thread.
  return ask_for_view(scope, [&](const ViewPtr& fresh, Duration cost) {
    const std::scoped_lock lock(mutex_);
    outdated = std::exchange(recent_, fresh);
    recent_until_ = std::max(recent_until_, steady_clock::now() + (2 * RequestPacer::kPausePerCost * cost));
  });
}

EngineLoop::ViewPtr EngineLoop::ask_for_view(ViewScope scope,
                                             const std::function<void(const ViewPtr&, Duration)>& made) {
  ViewPtr view;
  for (bool too_many = true; too_many;) {
    view_counts_.at(std::to_underlying(scope))->await_room();
    too_many = false;
    ask(scope == ViewScope::Full ? Cost::Costly : Cost::Cheap, [&] {
      const auto start = std::chrono::steady_clock::now();
      view = current_view(scope);
      too_many = !view;
      if (view) made(view, std::chrono::steady_clock::now() - start);
    });
  }
  return view;
}

Snapshot EngineLoop::snapshot(std::size_t most_objects) {
  Snapshot snapshot;
  ask(Cost::Costly, [&] { snapshot = engine_.snapshot(most_objects); });
  return snapshot;
}

std::optional<PodExplanation> EngineLoop::explain_pod(const std::string& namespace_name, const std::string& name) {
  std::optional<PodExplanation> explanation;
  ask(Cost::Costly, [&] { explanation = engine_.explain_pod(namespace_name, name); });
  return explanation;
}

std::optional<ApplicationExplanation> EngineLoop::explain_application(const std::string& id) {
  std::optional<ApplicationExplanation> explanation;
  ask(Cost::Costly, [&] { explanation = engine_.explain_application(id); });
  return explanation;
}

std::optional<std::vector<std::string>> EngineLoop::audit() {
  std::optional<std::vector<std::string>> faults;
  ask(Cost::Costly, [&] { faults = engine_.audit(); });
  return faults;
}

void EngineLoop::on_change_while_pods_wait(std::function<void()> notify) {
  ask(Cost::Cheap, [&] {
    on_change_ = std::move(notify);
    notify_of_changes();
  });
}

std::optional<History> EngineLoop::learnt_history() {
  std::optional<History> history;
  ask(Cost::Costly, [&] { history = engine_.history(); });
  return history;
}

void EngineLoop::update_usage() {
  ask(Cost::Cheap, [] {});
}

void EngineLoop::restore_usage(usage::Book stored) {
  ask(Cost::Cheap, [&] { usage_.restore(std::move(stored), engine_.running_usage()); });
}

void EngineLoop::reset_engine(const std::function<void()>& between) {
  ask(Cost::Cheap, [&] {
    between();
    engine_ = new_engine(*metrics_);
    engine_.take_usage();  // It keeps changes only from the first call on.
    usage_.reset();
    wake_at_ = kNever;
    views_ = {};
    cheap_pacer_ = costly_pacer_ = {};
    stepped_at_ = {};
    sample_at_ = std::min(sample_at_, now_() + history_period_);
  });
}

Duration EngineLoop::busy_for() const {
  const auto since = busy_since_.load();
  return since == kIdle ? Duration() : std::chrono::steady_clock::now() - since;
}

void EngineLoop::ask(Cost cost, std::function<void()> job) {
  std::unique_lock lock(mutex_);
  if (stopped_) return;
  std::vector<Request>& line = cost == Cost::Costly ? inbox_.costly : inbox_.cheap;
  const std::future<void> over = line.emplace_back(std::move(job)).over.get_future();
  lock.unlock();
  has_work_.notify_one();
  over.wait();
}

void EngineLoop::close_inbox() {
  {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    inbox_ = {};  // Dropping a request's promise ends the wait for it.
  }
  has_work_.notify_one();
  has_room_.notify_all();
  for (const auto& count : view_counts_) count->close();
}

void EngineLoop::stop() {
  close_inbox();
  std::call_once(joined_, [this] { thread_.join(); });
}

void EngineLoop::run() {
  {
    const std::scoped_lock lock(mutex_);
    engine_thread_ = std::this_thread::get_id();
  }
  engine_.take_usage();  // It keeps changes only from the first call on.
  while (std::optional<Work> work = wait_for_work()) {
    busy_since_ = std::chrono::steady_clock::now();
    if (work->facts.size() > 1 || wake_at_ <= now_()) {
      step(std::move(work->facts));
      for (RequestPacer* pacer : {&cheap_pacer_, &costly_pacer_}) pacer->stepped(pacing_time());
    } else if (!work->cheap.empty() || !work->costly.empty()) {
      catch_up();
    }
    sample_history();
    serve(work->cheap, cheap_pacer_);
    serve(work->costly, costly_pacer_);
    busy_since_ = kIdle;
  }
}

std::optional<EngineLoop::Work> EngineLoop::wait_for_work() {
  std::unique_lock lock(mutex_);
  while (!stopped_) {
    const Instant now = now_();
    const bool must_step = inbox_.facts.size() > 1 || wake_at_ <= now;
    const Instant cheap_at = inbox_.cheap.empty() ? kNever : cheap_pacer_.due(must_step);
    const Instant costly_at = inbox_.costly.empty() ? kNever : costly_pacer_.due(must_step);
    const Instant real_now = pacing_time();
    const Duration wait = std::min(std::min(wake_at_, sample_at_) - now, std::min(cheap_at, costly_at) - real_now);
    if (must_step || wait <= Duration::zero()) {
      Work work = std::exchange(inbox_, {});
      if (cheap_at > real_now) inbox_.cheap.swap(work.cheap);
      if (costly_at > real_now) inbox_.costly.swap(work.costly);
      has_room_.notify_all();
      return work;
    }
    has_work_.wait_for(lock, wait);
  }
  return std::nullopt;
}

// The engine knows the time only from its last step, but usage and ages must run on while nothing happens.
void EngineLoop::catch_up() {
  constexpr Duration kMostBehind = std::chrono::seconds(1);
  if (now_() - stepped_at_ >= kMostBehind) step({TimeIs{}});
}

void EngineLoop::step(std::vector<Fact> facts) {
  stepped_at_ = now_();
  facts.front() = TimeIs{stepped_at_};
  const auto start = std::chrono::steady_clock::now();
  Effects effects = engine_.step(facts);
  metrics_->step_took(std::chrono::steady_clock::now() - start);
  publish_report(facts);
  notify_of_changes();
  views_ = {};

  wake_at_ = kNever;
  for (const Effect& effect : effects) {
    if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = std::min(wake_at_, wake->when);
  }
  std::erase_if(effects, [](const Effect& effect) { return std::holds_alternative<WakeAt>(effect); });
  if (!effects.empty()) sink_(std::move(effects));
}

void EngineLoop::notify_of_changes() {
  if (!on_change_) return;
  const std::optional<std::uint64_t> changes = engine_.changes_while_pods_wait();
  if (std::exchange(changes_notified_, changes) != changes && changes) on_change_();
}

void EngineLoop::publish_report(const std::vector<Fact>& facts) {
  for (const Fact& fact : facts) {
    if (const auto* changed = std::get_if<ConfigurationChanged>(&fact)) {
      configuration_ = changed->configuration;
      events_.configure(configuration_->settings.events);
    }
  }
  usage_.add(facts, engine_.take_usage(), stepped_at_);
  Report report = engine_.take_report();
  metrics_->add(report);
  for (const auto& application : report.finished) log_summary(*application, *configuration_);
  events_.append(std::move(report.records));
}

void EngineLoop::sample_history() {
  const Instant now = now_();
  if (engine_.is_synced() && history_.wants_early_sample(now))
    history_.add_early(now, engine_.view(ViewScope::Summary));
  if (now < sample_at_) return;
  history_.add(now, engine_.view(ViewScope::Summary));
  sample_at_ = now + history_period_ - (now - sample_at_) % history_period_;
  ViewPtr outdated;
  if (const std::scoped_lock lock(mutex_); std::chrono::steady_clock::now() >= recent_until_) outdated.swap(recent_);
}

// No caller is released before all jobs have run, so that they share one view.
void EngineLoop::serve(std::vector<Request>& requests, RequestPacer& pacer) {
  if (requests.empty()) return;
  const Instant start = pacing_time();
  for (const Request& request : requests) request.job();
  const Instant end = pacing_time();
  pacer.served(end - start, end);
  for (Request& request : requests) request.over.set_value();
}

EngineLoop::ViewPtr EngineLoop::current_view(ViewScope scope) {
  std::weak_ptr<const ClusterView>& shared = views_.at(std::to_underlying(scope));
  ViewPtr view = shared.lock();
  ViewCount& count = *view_counts_.at(std::to_underlying(scope));
  if (!view && !count.is_full()) shared = view = count.add(engine_.view(scope));
  return view;
}

}  // namespace alicorn
