#include "engine/gangs/group_phase_writer.h"

#include <string>

namespace alicorn::engine {

void GroupPhaseWriter::review(const PodGroupKey& key) {
  if (key.api != PodGroupApi::Volcano) return;
  // Before the configuration is known, the group is put in line in case.
  if (state_.configuration() && !phase_due(key)) return;
  if (attempts_.try_emplace(key).second) line_.push(key.namespace_name, ++lined_up_, key);
}

// Inqueue is never withheld. A group without pods cannot ask the autoscaler, nor say why it waits.
std::optional<std::string_view> GroupPhaseWriter::phase_due(const PodGroupKey& key) const {
  const std::shared_ptr<const PodGroupSpec> spec = state_.group_objects().spec_of(key);
  if (!spec || !state_.configuration()->settings.scheduler_names.contains("volcano")) return std::nullopt;
  const Application* application = state_.applications().live().of(ApplicationIdentity::of(key));
  const PodGroupPhase own = application != nullptr ? application->pod_group->phase() : PodGroupPhase::Ended;
  const bool has_members_placed = application != nullptr && application->pod_group->placed != 0;
  const std::int64_t successes = state_.group_objects().progress_of(key).successes();
  std::string_view phase = "Inqueue";
  if (own == PodGroupPhase::Running || (has_members_placed && spec->phase == "Running")) {
    phase = "Running";
  } else if (own == PodGroupPhase::Ended &&
             (spec->phase == "Completed" || (successes != 0 && successes >= spec->minimum))) {
    phase = "Completed";
  }
  return phase != spec->phase ? std::optional(phase) : std::nullopt;
}

void GroupPhaseWriter::send_due() {
  while (next_due() <= state_.now()) {
    const PodGroupKey key = later_.extract(later_.begin()).value().second;
    line_.push(key.namespace_name, ++lined_up_, key);
  }
  while (line_.can_pop(kWindow)) {
    const PodGroupKey key = line_.pop();
    const std::optional<std::string_view> phase = phase_due(key);
    if (!phase) {
      attempts_.erase(key);
      continue;
    }
    const WriteId id = ids_.next();
    line_.started(key.namespace_name);
    in_flight_[id] = key;
    out_.emplace_back(
        SetGroupPhase{.id = id, .group = state_.group_objects().spec_of(key), .phase = std::string(*phase)});
  }
}

// It looks again even after a success, by when the watch has usually shown the write.
void GroupPhaseWriter::write_ended(const WriteEnded& fact) {
  PodGroupKey key = std::move(in_flight_.extract(fact.id).mapped());
  line_.ended(key.namespace_name);
  const Duration pause = back_off_after(attempts_.at(key)++, fact.retry_after);
  later_.emplace(state_.now() + pause, std::move(key));
}

}  // namespace alicorn::engine
