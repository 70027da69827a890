#include "engine/report/wait_events.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <string>

#include "base/overloaded.h"
#include "engine/commit/events.h"
#include "engine/planning/limits.h"

namespace alicorn::engine {
namespace {

// In a busy cluster a cause can flip all the time, so the pause after each event doubles.
constexpr Duration kFirstQuiet = std::chrono::seconds(2);
constexpr int kMostQuietDoublings = 8;
// Once the burst is spent, events go in batches, so that the engine sleeps in between.
constexpr int kBatch = 20;
// An event that counts nodes visits them all. These keep that to a short step, and to about a twentieth of a core.
constexpr std::uint64_t kEventVisitsPerStep = 100'000;
constexpr Duration kEventPausePerVisit = std::chrono::microseconds(5);
// News goes before renewals, which a large enough backlog never runs out of.
constexpr std::size_t kRenewalRank = std::numeric_limits<std::size_t>::max();

// What the limits on the path leave, in the resources that they cap.
ResourceMap headroom_for(const Application& application, Cause cause) {
  ResourceMap headroom;
  const auto cap = [&](const QuotaUsage& quota) {
    for (const auto& [name, max] : quota.max) {
      const Amount left = saturated(max - quota.taken(name));
      const Amount least = headroom.contains(*name) ? std::min(*find_value(headroom, *name), left) : left;
      headroom[*name] = least;
    }
  };
  if (cause == Cause::UserQuota) {
    for (const Account* account : application.accounts) cap(*account);
  } else {
    for (const Queue& queue : PathToRoot(*application.queue)) cap(queue);
  }
  return headroom;
}

// YuniKorn names only the rules, although the nodes that pass them lack room, which may be all that matters.
RecordMessage unschedulable_message(std::string_view key, const NodeCounts& counts) {
  const std::string by_rules = fmt::format("Unschedulable request '{}': {}", key, counts.by_rules);
  return {.readable = by_rules + text_of(counts), .yunikorn = by_rules};
}

}  // namespace

void WaitEvents::survey(std::span<Pod* const> pods) {
  const Application* application = nullptr;
  absl::flat_hash_map<std::string, std::size_t> applications_by_namespace;
  std::size_t applications_before = 0;  // In the same namespace.
  std::size_t pods_before = 0;
  const PodSet* pod_set = nullptr;
  ReasonKey reason;
  ReasonKey of_gang;
  for (Pod* pod : pods) {
    if (pod->application != application) {
      applications_before = applications_by_namespace[pod->spec->namespace_name]++;
      pods_before = 0;
      application = pod->application;
      if (application->gang) of_gang = reason_key_of_gang(*application);
      note_slots(*pod->application);
    }
    if (std::exchange(pod_set, pod->pod_set) != pod->pod_set) reason = reason_key_of(*pod);
    if (reason.cause != Cause::Order) pod->last_cause = reason.cause;
    // A gang's real pods speak for its placeholders.
    if (!pod->is_placeholder())
      want(*pod, reason.cause == Cause::Gang ? of_gang : reason, applications_before + pods_before++);
  }
}

WaitEvents::ReasonKey WaitEvents::reason_key_of(const Pod& pod) {
  const std::optional<Wait>& wait = pod.pod_set->state().wait;
  if (!wait) return {};
  const std::hash<std::string> hash;
  const std::size_t detail = std::visit(
      Overloaded{
          [&](const QueueFull& full) { return hash(full.quota->path) ^ hash(*full.resource); },
          [&](const AccountFull& full) { return hash(full.quota->name) ^ hash(*full.resource); },
          [&](const UnusableClaim& claim) { return hash(claim.fault.claim) + std::to_underlying(claim.fault.kind); },
          [&](const OneOf<NoNode, NoNodeForSwap, NoRoomForGang> auto&) -> std::size_t {
            return pod.pod_set->shape()->filter.attached().admitted_count == 0 ? 0 : 1;
          },
          [&](const AwaitsGroup&) { return hash(pod.application->pod_group->fault); },
          [](const OneOf<Unsupported, QueuePaused, AwaitsGang, AwaitsVictims, AwaitsPlaceholder, QueueOutOfSlots,
                         AccountOutOfSlots, BehindHold> auto&) -> std::size_t { return 0; }},
      wait->refusal);
  return {.cause = cause_of(wait->refusal), .detail = detail};
}

// Nothing is worth telling of a gang that is only busy.
WaitEvents::ReasonKey WaitEvents::reason_key_of_gang(const Application& application) const {
  const Creation& creation = application.gang->creation;
  if (application.gang->phase != GangPhase::Forming) return {};
  if (!creation.complete) return creation.refusal.empty() ? ReasonKey() : ReasonKey{.cause = Cause::Gang};
  const PodSet* placeholders = waiting_placeholders(application, backlog_);
  if (placeholders == nullptr) return {};
  const ReasonKey behind = reason_key_of(placeholders->first_pod());
  return {.cause = Cause::Gang, .detail = behind.detail + std::to_underlying(behind.cause)};
}

void WaitEvents::note_slots(Application& application) {
  RecordDetail limited_by = RecordDetail::None;
  if (const std::optional<Refusal> refusal = slot_refusal(application)) {
    limited_by =
        std::holds_alternative<QueueOutOfSlots>(*refusal) ? RecordDetail::HeldByQueue : RecordDetail::HeldByLimit;
  }
  state_.journal().application_limited(application, limited_by);
}

void WaitEvents::want(Pod& pod, const ReasonKey& reason, std::size_t rank) {
  if (reason.cause == Cause::Order || reason.cause == Cause::Placeholder) return;
  Entry& entry = entries_[&pod];
  entry.wanted = reason;
  if (entry.in_line && (entry.rank != kRenewalRank || reason == entry.told)) return;
  if (std::exchange(entry.in_line, false)) {
    line_.erase({entry.rank, pod.serial});
    entry.due = kNever;
  }
  entry.rank = rank;
  if (reason != entry.told && entry.due > entry.quiet_until) put_off(pod, entry, entry.quiet_until);
}

void WaitEvents::put_off(Pod& pod, Entry& entry, Instant until) {
  later_.erase({entry.due, pod.serial});
  entry.due = until;
  later_[{until, pod.serial}] = &pod;
}

void WaitEvents::placed(const Pod& pod) {
  const auto entry = entries_.find(&pod);
  if (entry == entries_.end()) return;
  record_change(pod, entry->second.recorded, nullptr, nullptr);
  forget(pod);
}

void WaitEvents::forget(const Pod& pod) {
  const auto entry = entries_.extract(&pod);
  if (!entry) return;
  later_.erase({entry.mapped().due, pod.serial});
  line_.erase({entry.mapped().rank, pod.serial});
}

Instant WaitEvents::next_due() const {
  const Instant affordable = paid_until_ - (kBurst - kBatch) * kInterval;
  if (!line_.empty()) return affordable;
  return later_.empty() ? kNever : std::max(later_.begin()->first.first, affordable);
}

void WaitEvents::post_due(Explainer& explainer) {
  const Instant now = state_.now();
  while (!later_.empty() && later_.begin()->first.first <= now) {
    Pod* pod = later_.extract(later_.begin()).mapped();
    Entry& entry = entries_.at(pod);
    entry.in_line = true;
    if (entry.wanted == entry.told) entry.rank = kRenewalRank;
    line_[{entry.rank, pod->serial}] = pod;
  }
  paid_until_ = std::max(paid_until_, now);
  while (!line_.empty() && paid_until_ < now + kBurst * kInterval && explainer.visits() < kEventVisitsPerStep) {
    Pod& pod = *line_.extract(line_.begin()).mapped();
    Entry& entry = entries_.at(&pod);
    entry.in_line = false;
    entry.due = kNever;
    post(pod, entry, explainer);
  }
}

void WaitEvents::post(Pod& pod, Entry& entry, Explainer& explainer) {
  const std::uint64_t visits_before = explainer.visits();
  const std::optional<Wait> wait = pod.pod_set != nullptr ? explainer.wait_of(*pod.pod_set) : std::nullopt;
  if (!wait) {
    entry.told = {};  // So that the next survey that finds it refused asks again.
    return;
  }
  const Instant now = state_.now();
  out_.emplace_back(pod_event(*pod.spec, EventType::Warning, "FailedScheduling",
                              explainer.summary_of(*pod.pod_set, wait->refusal), now));
  const Cause cause = cause_of(wait->refusal);
  if (cause != entry.recorded) record_change(pod, std::exchange(entry.recorded, cause), &*wait, &explainer);

  const auto visits = static_cast<Duration::rep>(explainer.visits() - visits_before);
  paid_until_ += std::max(kInterval, visits * kEventPausePerVisit);
  entry.told = entry.wanted;
  entry.quiet_until = now + kFirstQuiet * (1 << std::min(entry.times_told++, kMostQuietDoublings));
  put_off(pod, entry, now + kRenewal);
}

// In YuniKorn's words, which the readers of its events match on.
void WaitEvents::record_change(const Pod& pod, Cause before, const Wait* wait, Explainer* explainer) {
  const Application& application = *pod.application;
  const std::string& key = pod.spec->uid;
  const auto say = [&](const std::string& message) { inform(pod, message, state_, out_); };
  if (before == Cause::QueueQuota)
    say(fmt::format("Request '{}' has become schedulable in queue '{}'", key, application.queue->path));
  if (before == Cause::UserQuota) say(fmt::format("Request '{}' fits in the available user quota", key));
  if (wait == nullptr) return;

  const Cause cause = cause_of(wait->refusal);
  const auto say_with_amounts = [&](const std::string& words) {
    const RecordMessage message = with_amounts([&](SpellAmounts spell) {
      return fmt::format("{} (requested {}, available {})", words, spell(pod.size->to_map(), Rounding::Up),
                         spell(headroom_for(application, cause), Rounding::Down));
    });
    inform(pod, message, state_, out_);
  };
  if (cause == Cause::QueueQuota)
    say_with_amounts(fmt::format("Request '{}' does not fit in queue '{}'", key, application.queue->path));
  if (cause == Cause::UserQuota) say_with_amounts(fmt::format("Request '{}' exceeds the available user quota", key));
  if (cause != Cause::Nodes) return;
  if (pod.has_required_node() && wait->preemption == PreemptionStatus::NotEnough) {
    say(fmt::format("Unschedulable request '{}' with required node '{}', no preemption victim found", key,
                    pod.spec->node_filter->required_node));
  } else if (const NodeCounts& counts = explainer->nodes_against(pod.pod_set->shape()); !counts.by_rules.empty()) {
    inform(pod, unschedulable_message(key, counts), state_, out_);
  }
}

}  // namespace alicorn::engine
