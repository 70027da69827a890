#include "engine/queueing/reservers.h"

#include <utility>

namespace alicorn::engine {

void Reservers::remove(Pod& pod) {
  wake(pod);
  awake_.erase(pod.nomination->serial);
}

void Reservers::put_to_sleep(Pod& pod) {
  if (awake_.erase(pod.nomination->serial) == 0) return;
  const Dormitory& dormitory = asleep_[&pod] = dormitories_.intern(pod.pod_set->pod_class->of_kin());
  Sleepers& sleepers = dormitory.attached();
  if (sleepers.pods.empty()) in_use_.add(sleepers);
  auto& of_application = sleepers.pods[pod.pod_set->owner];
  if (of_application.empty()) pod.pod_set->owner->sleepers.push_back(&sleepers);
  of_application.insert(&pod);
}

void Reservers::wake(Pod& pod) {
  const auto asleep = asleep_.extract(&pod);
  if (!asleep) return;
  add(pod);
  Sleepers& sleepers = asleep.mapped().attached();
  const auto of_application = sleepers.pods.find(pod.pod_set->owner);
  of_application->second.erase(&pod);
  if (!of_application->second.empty()) return;
  sleepers.pods.erase(of_application);
  std::erase(pod.pod_set->owner->sleepers, &sleepers);
  if (sleepers.pods.empty()) in_use_.remove(sleepers);
}

std::vector<Pod*> Reservers::awake() const {
  std::vector<Pod*> pods;
  pods.reserve(awake_.size());
  for (const auto& [serial, pod] : awake_) pods.push_back(pod);
  return pods;
}

std::vector<Dormitory> Reservers::dormitories() const {
  std::vector<Dormitory> all;
  all.reserve(in_use_.size());
  for (const Sleepers* sleepers : in_use_) all.push_back(asleep_.at(sleepers->first()));
  return all;
}

}  // namespace alicorn::engine
