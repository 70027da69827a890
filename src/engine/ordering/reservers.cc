#include "engine/ordering/reservers.h"

#include <utility>

namespace alicorn::engine {

void Reservers::remove(Pod& pod) {
  wake(pod);
  awake_.erase(pod.claim->serial);
}

void Reservers::put_to_sleep(Pod& pod) {
  if (awake_.erase(pod.claim->serial) == 0) return;
  const Dormitory& dormitory = asleep_[&pod] = dormitories_.intern(pod.lane->pod_class->of_kin());
  Sleepers& sleepers = dormitory.attached();
  if (sleepers.pods.empty()) in_use_.add(sleepers);
  auto& of_application = sleepers.pods[pod.lane->contender];
  if (of_application.empty()) pod.lane->contender->sleepers.push_back(&sleepers);
  of_application.insert(&pod);
}

void Reservers::wake(Pod& pod) {
  const auto asleep = asleep_.extract(&pod);
  if (!asleep) return;
  add(pod);
  Sleepers& sleepers = asleep.mapped().attached();
  const auto of_application = sleepers.pods.find(pod.lane->contender);
  of_application->second.erase(&pod);
  if (!of_application->second.empty()) return;
  sleepers.pods.erase(of_application);
  std::erase(pod.lane->contender->sleepers, &sleepers);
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
