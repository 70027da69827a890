#include "stage.h"

#include <algorithm>
#include <ctime>
#include <memory>
#include <utility>
#include <variant>

#include "base/check.h"
#include "base/overloaded.h"
#include "daemon/forecaster.h"
#include "objects.h"
#include "sim/forecast/make_forecast.h"
#include "sim/placeholder.h"
#include "storage.h"

namespace alicorn::bench {
namespace {

template <typename Activity>
Seconds processor_time_of(const Activity& activity) {
  const auto read = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  const auto start = read();
  activity();
  return read() - start;
}

}  // namespace

Stage::Stage(const std::string& queue_file, const std::vector<NodeSpec>& nodes, StringMap settings) {
  settings["queues.yaml"] = queue_file;
  const auto loaded = load_configuration({}, {.data = std::move(settings)}, nullptr);
  check(loaded.has_value(), "a benchmark's queue file is not valid");
  events_->configure(loaded->configuration->settings.events);
  facts_.emplace_back(ConfigurationChanged{loaded->configuration});
  facts_.emplace_back(NamespaceSeen{std::make_shared<const NamespaceSpec>(NamespaceSpec{.name = kNamespace})});
  for (const NodeSpec& node : nodes) facts_.emplace_back(NodeSeen{std::make_shared<const NodeSpec>(node)});
  for (const Source source : kSources) facts_.emplace_back(Synced{source});
  settle();
}

void Stage::add(PodSpec pod) {
  pod.created = now_;
  facts_.emplace_back(PodSeen{sharing_.share(std::move(pod))});
}

void Stage::add(PodSpec pod, DeviceRequests devices) {
  claims_.add_own_claim(pod, "devices", std::move(devices), facts_);
  add(std::move(pod));
}

void Stage::end_oldest_pod() {
  while (deleted_.erase(placed_.front().pod->uid) != 0) placed_.pop_front();
  facts_.emplace_back(PodGone{placed_.front().pod->uid});
  placed_.pop_front();
}

void Stage::show_pods_bound() {
  for (const Bind& bind : std::exchange(placed_, {})) {
    PodSpec pod = *bind.pod;
    pod.node_name = bind.node;
    facts_.emplace_back(PodSeen{sharing_.share(std::move(pod))});
  }
}

Stage::Work& Stage::Work::operator+=(const Work& more) {
  binds += more.binds;
  deletes += more.deletes;
  time += more.time;
  longest_step = std::max(longest_step, more.longest_step);
  return *this;
}

Stage::Work Stage::step() {
  facts_.front() = TimeIs{now_};
  claims_.follow(facts_);
  Effects effects;
  Work work;
  work.time = work.longest_step = processor_time_of([&] {
    effects = engine_.step(facts_);
    events_->append(engine_.take_report().records);
  });
  facts_ = std::vector<Fact>{TimeIs{}};
  wake_at_ = kNever;
  for (const Effect& effect : effects) answer(effect, work);
  return work;
}

Stage::Work Stage::settle() {
  Work work;
  while (facts_.size() > 1 || wake_at_ <= now_) work += step();
  return work;
}

Stage::Work Stage::run_for(Duration time) {
  const Instant end = now_ + time;
  Work work = settle();
  while (wake_at_ < end) {
    now_ = wake_at_;
    work += settle();
  }
  now_ = end;
  return work;
}

Seconds Stage::forecast() const {
  const auto deadline = std::chrono::steady_clock::now() + Forecaster::kLongestRun;
  const auto is_late = [&] { return std::chrono::steady_clock::now() > deadline; };
  return processor_time_of([&] {
    sim::make_forecast(engine_.snapshot(Forecaster::kMostWork),
                       {.most_work = Forecaster::kMostWork, .should_stop = is_late});
  });
}

bool Stage::has_bound(const PodSpec& pod) const {
  return std::ranges::any_of(placed_, [&](const Bind& bind) { return bind.pod->uid == pod.uid; });
}

void Stage::answer(const Effect& effect, Work& work) {
  const auto land = [this](const auto& write) {
    if constexpr (requires { write.id; }) tell(WriteEnded{write.id});
  };
  std::visit(land, effect);
  claims_.carry_out(effect, facts_);
  std::visit(Overloaded{[&](const Bind& write) {
                          placed_.push_back(write);
                          ++work.binds;
                        },
                        [&](const DeletePod& write) {
                          tell(PodGone{write.pod->uid});
                          deleted_.insert(write.pod->uid);
                          ++work.deletes;
                        },
                        [&](const SetWaitingCondition& write) {
                          PodSpec pod = *write.pod;
                          pod.waiting = write.condition;
                          tell(PodSeen{sharing_.share(std::move(pod))});
                        },
                        [&](const CreatePlaceholder& write) { add(sim::stored_placeholder(write, write.name, now_)); },
                        [&](const OneOf<SelectNode, ReserveVolume> auto& write) { bind_claim(write, facts_); },
                        [&](const WakeAt& wake) { wake_at_ = wake.when; },
                        [](const FailPod&) { check(false, "a benchmark's pod was rejected"); },
                        [](const auto& /*changes_nothing_else*/) {}},
             effect);
}

std::unique_ptr<Stage> deep_stage(std::size_t nodes) {
  auto stage = std::make_unique<Stage>(deep_queues(), make_nodes(nodes, 48));
  for (std::size_t i = 0; i < kDeepPodsPerNode * nodes; ++i) {
    PodSpec pod = make_pod(i, i / 15, deep_leaf(i / 15));
    give_mixed_size(pod, i / 15);
    stage->add(std::move(pod));
  }
  return stage;
}

}  // namespace alicorn::bench
