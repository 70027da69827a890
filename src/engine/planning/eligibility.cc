#include "engine/planning/eligibility.h"

#include <algorithm>

namespace alicorn::engine {
namespace {

Instant eligible_at(const Pod& pod, Instant created, std::optional<Duration> age) {
  return std::max(age ? created + *age : Instant(), nominates_again_at(pod));
}

}  // namespace

Instant eligible_at(const Unit& unit, std::optional<Duration> age) {
  return eligible_at(unit.pod(), unit.created(), age);
}

Pod* first_eligible(const Unit& unit, std::optional<Duration> age, Instant now, Wait& wait) {
  Instant earliest = eligible_at(unit, age);
  if (earliest <= now) return &unit.pod();
  if (!unit.is_gang()) {
    for (const auto& [owner, pod_set] : unit.pod().pod_set->state().pod_sets) {
      const bool all_back_off = owner->application().failed_starts.nominates_again_at() > now;
      for (Pod* pod : pod_set->pods) {
        const Instant from = eligible_at(*pod, pod->spec->created, age);
        if (from <= now) {
          wait.retry_at(earliest);  // The pods ahead of it may do better.
          return pod;
        }
        earliest = std::min(earliest, from);
        // The later pods are younger, and matter only if this one is held back by a failed start of its own.
        if (all_back_off || pod->failed_starts.nominates_again_at() <= now) break;
      }
    }
  }
  wait.retry_at(earliest);
  return nullptr;
}

}  // namespace alicorn::engine
