#include "plan/dry_run.h"

#include <algorithm>
#include <iterator>
#include <string_view>
#include <utility>
#include <variant>

namespace alicorn::plan {
namespace {

bool is_ending(const Fact& object) {
  const auto* pod = std::get_if<PodSeen>(&object);
  return pod != nullptr && pod->spec->deleting;
}

DryRunOutcome outcome_of(const PodRow& pod, const ClusterView& view) {
  DryRunOutcome outcome;
  if (pod.node) {
    outcome.fate = Fate::KeepsRunning;
    outcome.node = view.nodes[*pod.node].spec->name;
  } else if (pod.wait) {
    outcome.reason = view.waits[*pod.wait].message;
  }
  return outcome;
}

}  // namespace

DryRun::DryRun(const Snapshot& snapshot) : snapshot_(snapshot), now_(snapshot.now), inbox_{StandingBy{}} {
  configure(*snapshot.configuration);
  inbox_.insert(inbox_.end(), snapshot.objects.begin(), snapshot.objects.end());
  end_lists();
  settle();
  // Terminating pods are removed only now, since the first pod of an application decides its queue.
  for (const Fact& object : snapshot.objects) {
    if (is_ending(object)) inbox_.emplace_back(PodGone{std::get<PodSeen>(object).spec->uid});
  }
  settle();
}

void DryRun::configure(const Configuration& configuration) {
  inbox_.emplace_back(sim::without_volume_timeout(configuration));
  settle();
}

void DryRun::end_lists() {
  for (const Source source : kSources) inbox_.emplace_back(Synced{source});
}

Outcomes DryRun::play(Duration horizon) {
  inbox_.emplace_back(TakingOver{});
  std::ranges::remove_copy_if(snapshot_.objects, std::back_inserter(inbox_), is_ending);
  end_lists();
  const Instant end = snapshot_.now + horizon;
  for (Instant wake = settle(); wake <= end; wake = settle()) now_ = wake;
  return outcomes_at_end();
}

Instant DryRun::settle() {
  Instant wake = now_;
  while (wake <= now_ || !inbox_.empty()) {
    inbox_.insert(inbox_.begin(), TimeIs{now_});
    wake = kNever;
    writes_.claims().follow(inbox_);
    const Effects effects = engine_.step(std::exchange(inbox_, {}));
    for (const Record& record : engine_.take_report().records) {
      if (record.preemption) why_preempted_[record.object.string()] = record.preemption->why;
    }
    for (const Effect& effect : effects) {
      if (const auto* asked = std::get_if<WakeAt>(&effect)) wake = asked->when;
      carry_out(effect);
    }
  }
  return wake;
}

void DryRun::carry_out(const Effect& effect) {
  writes_.carry_out(effect, now_, inbox_);
  if (const auto* mark = std::get_if<MarkVictim>(&effect)) {
    const auto why = why_preempted_.find(mark->pod->uid);
    note_end(*mark->pod, Fate::Preempted, why != why_preempted_.end() ? why->second : mark->message);
  } else if (const auto* failure = std::get_if<FailPod>(&effect)) {
    note_end(*failure->pod, Fate::Fails, failure->message);
  }
}

void DryRun::note_end(const PodSpec& pod, Fate fate, std::string reason) {
  ended_[pod.uid] = {.fate = fate, .after = now_ - snapshot_.now, .node = pod.node_name, .reason = std::move(reason)};
}

Outcomes DryRun::outcomes_at_end() {
  const ClusterView last = view();
  absl::flat_hash_map<std::string_view, const PodRow*> rows;
  for (const PodRow& row : last.pods) rows[row.spec->uid] = &row;

  Outcomes outcomes = std::move(ended_);
  for (const Fact& object : snapshot_.objects) {
    const auto* seen = std::get_if<PodSeen>(&object);
    if (seen == nullptr || !seen->spec->ours || seen->spec->deleting || outcomes.contains(seen->spec->uid)) continue;
    const PodSpec& pod = *seen->spec;
    DryRunOutcome outcome{.fate = pod.node_name.empty() ? Fate::Waits : Fate::KeepsRunning};
    if (const auto row = rows.find(pod.uid); row != rows.end()) {
      outcome = outcome_of(*row->second, last);
      if (row->second->node && pod.node_name.empty()) {
        outcome.fate = Fate::Starts;
        outcome.after = row->second->placed_at - snapshot_.now;
      }
    } else if (pod.membership->placeholder) {
      continue;
    }
    outcomes.emplace(pod.uid, std::move(outcome));
  }
  return outcomes;
}

}  // namespace alicorn::plan
