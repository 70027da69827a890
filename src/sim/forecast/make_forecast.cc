#include "sim/forecast/make_forecast.h"

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <chrono>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "engine/engine.h"
#include "sim/forecast/forecast_pods.h"
#include "sim/instant_writes.h"

namespace alicorn::sim {
namespace {

// Once no pod is expected to end, the engine's own deadlines are followed for this long. Some of them never run out.
constexpr Duration kLongestLull = std::chrono::days(2);

class DecisionCounter final : public Probe {
 public:
  explicit DecisionCounter(std::int64_t& count) : count_(count) {}
  void begin(Part part) override { count_ += part == Part::Decision ? 1 : 0; }
  void end(Part /*part*/, bool /*fruitful*/) override {}

 private:
  std::int64_t& count_;
};

bool can_end(const PodSpec& pod) {
  return pod.ours && !pod.restarts_always && pod.owner != OwnerKind::DaemonSet && pod.owner != OwnerKind::Node;
}

class ForecastRun {
 public:
  ForecastRun(const Snapshot& snapshot, const ForecastOptions& options) : snapshot_(snapshot), options_(options) {}

  Forecast run() {
    load();
    const NoEstimate of_the_rest = play();
    for (const std::string& uid : waiting_) forecast_.starts.emplace(uid, std::unexpected(of_the_rest));
    return std::move(forecast_);
  }

 private:
  void load() {
    inbox_.emplace_back(without_volume_timeout(*snapshot_.configuration));
    inbox_.insert(inbox_.end(), snapshot_.objects.begin(), snapshot_.objects.end());
    for (const Source source : kSources) inbox_.emplace_back(Synced{source});
    for (const Fact& object : snapshot_.objects) {
      const auto* seen = std::get_if<PodSeen>(&object);
      if (seen == nullptr || !seen->spec->ours || seen->spec->membership->placeholder) continue;
      const PodSpec& pod = *seen->spec;
      if (pod.node_name.empty() && (!options_.follows || options_.follows(pod))) waiting_.insert(pod.uid);
    }
  }

  // Returns why the pods that still wait have no estimate.
  NoEstimate play() {
    const Instant horizon = snapshot_.now + kForecastHorizon;
    while (!waiting_.empty()) {
      if (!settle()) return past_known_ends_ ? NoEstimate::UnknownRunTimes : NoEstimate::TooMuchWork;
      while (!ends_.empty() && !pods_.find(ends_.begin()->first.second)) ends_.erase(ends_.begin());
      const Instant next_end = ends_.empty() ? kNever : ends_.begin()->first.first;
      forecast_.first_end = std::min(forecast_.first_end, next_end);
      if (next_end != kNever || wake_at_ <= last_start_or_end_ + kLongestLull) {
        now_ = std::min(next_end, wake_at_);
        if (now_ > horizon) return past_known_ends_ ? NoEstimate::UnknownRunTimes : NoEstimate::TooFar;
        end_pods_due();
      } else if (!end_pods_of_unknown_run_time()) {
        break;
      }
    }
    return NoEstimate::NeverFits;
  }

  // Steps until nothing more happens at this moment. Returns false if the work has run out first.
  bool settle() {
    do {
      if (forecast_.work > options_.most_work || (options_.should_stop && options_.should_stop())) return false;
      step();
      if (inbox_.empty() && wake_at_ > now_) pods_.create_late_members(now_, inbox_);
    } while (!waiting_.empty() && (!inbox_.empty() || wake_at_ <= now_));
    return true;
  }

  void step() {
    inbox_.insert(inbox_.begin(), TimeIs{now_});
    writes_.claims().follow(inbox_);
    const std::vector<Fact> facts = std::exchange(inbox_, {});
    forecast_.work += std::ssize(facts);
    const Effects effects = writes_after(facts);
    for (const Fact& fact : facts) {
      const auto* seen = std::get_if<PodSeen>(&fact);
      if (seen != nullptr && !seen->spec->node_name.empty()) expect_end_of(*seen->spec);
      pods_.note(fact);
    }
    wake_at_ = kNever;
    std::vector<PodSpecPtr> victims;
    for (const Effect& effect : effects) {
      writes_.carry_out(effect, now_, inbox_);
      if (const auto* wake = std::get_if<WakeAt>(&effect)) wake_at_ = wake->when;
      if (const auto* bind = std::get_if<Bind>(&effect)) note_start(*bind->pod);
      if (const auto* failure = std::get_if<FailPod>(&effect)) note_failure(*failure->pod);
      if (const auto* deletion = std::get_if<DeletePod>(&effect)) victims.push_back(deletion->pod);
    }
    for (const PodSpecPtr& victim : victims) pods_.replace_victim(*victim, now_, inbox_);
  }

  // The engine admits the snapshot in batches, so that the events and records of all its pods never exist at once.
  Effects writes_after(std::span<const Fact> facts) {
    Effects effects = engine_.step(facts);
    while (!engine_.is_synced()) {
      std::erase_if(effects, is_event);
      std::ranges::move(engine_.step({}), std::back_inserter(effects));
    }
    return effects;
  }

  // The engine ends a placeholder itself.
  void expect_end_of(const PodSpec& pod) {
    if (pod.membership->placeholder && !pod.deleting) return;
    last_start_or_end_ = now_;
    if (const std::optional<ExpectedEnd> end = engine_.expected_end(pod.uid)) {
      ends_.emplace(std::pair(end->at, pod.uid), end->basis);
    } else if (can_end(pod)) {
      of_unknown_run_time_.push_back(pod.uid);
    }
  }

  void end_pods_due() {
    for (; !ends_.empty() && ends_.begin()->first.first <= now_; ends_.erase(ends_.begin())) {
      const auto& [when_and_uid, basis] = *ends_.begin();
      if (end_pod(when_and_uid.second)) basis_ = std::max(basis_, basis);
    }
  }

  // From here on there are no times to tell. The run goes on only to find the pods that no end would help.
  bool end_pods_of_unknown_run_time() {
    past_known_ends_ = true;
    for (const std::string& uid : std::exchange(of_unknown_run_time_, {})) end_pod(uid);
    return !inbox_.empty();
  }

  bool end_pod(const std::string& uid) {
    if (!pods_.find(uid)) return false;
    pods_.succeed(uid, inbox_);
    last_start_or_end_ = now_;
    return true;
  }

  void note_start(const PodSpec& pod) {
    if (waiting_.erase(pod.uid) == 0) return;
    forecast_.starts[pod.uid] = past_known_ends_ ? StartOrWhyNot(std::unexpected(NoEstimate::UnknownRunTimes))
                                                 : ExpectedStart{.at = now_, .basis = basis_};
  }

  void note_failure(const PodSpec& pod) {
    if (waiting_.erase(pod.uid) == 0) return;
    const bool has_gang = !pod.membership->task_group.empty();
    forecast_.starts[pod.uid] = std::unexpected(has_gang ? NoEstimate::GangTimesOut : NoEstimate::NeverFits);
  }

  const Snapshot& snapshot_;
  const ForecastOptions& options_;
  Forecast forecast_ = {.as_of = snapshot_.now};
  DecisionCounter decisions_{forecast_.work};
  Engine engine_{&decisions_, WaitStatuses::Omitted, Engine::kAdmissionsPerStep};
  InstantWrites writes_{snapshot_};
  ForecastPods pods_{writes_.claims()};
  std::vector<Fact> inbox_;
  Instant now_ = snapshot_.now;
  Instant wake_at_ = kNever;
  Instant last_start_or_end_ = now_;
  absl::flat_hash_set<std::string> waiting_;  // The UIDs of the pods that are followed, and have not started.
  absl::btree_map<std::pair<Instant, std::string>, TimeBasis> ends_;  // With the pod's UID. It may have gone since.
  std::vector<std::string> of_unknown_run_time_;
  // Any pod that ends on a guess may change what starts after it, on whichever node.
  TimeBasis basis_ = TimeBasis::Limits;
  bool past_known_ends_ = false;
};

}  // namespace

Forecast make_forecast(const Snapshot& snapshot, const ForecastOptions& options) {
  const auto objects = static_cast<std::int64_t>(snapshot.objects.size() + snapshot.objects_left_out);
  if (objects <= options.most_work) return ForecastRun(snapshot, options).run();
  return {.as_of = snapshot.now, .of_others = NoEstimate::TooMuchWork, .work = objects};
}

}  // namespace alicorn::sim
