#include "plan/resubmission.h"

#include <absl/container/flat_hash_map.h>

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "plan/rehearsal.h"

namespace alicorn::plan {
namespace {

using FirstPods = std::map<std::string_view, const PodSpec*>;

FirstPods first_pods_of(const Present& present) {
  // Times are in whole seconds, and a pod that declares a gang comes before its members.
  const auto age = [](const PodSpec& pod) {
    return std::tuple(pod.created, !pod.membership->gang, std::string_view(pod.name));
  };
  FirstPods firsts;
  for (const Fact& object : present.objects) {
    const auto* seen = std::get_if<PodSeen>(&object);
    if (seen == nullptr || !seen->spec->ours || seen->spec->membership->placeholder) continue;
    const PodSpec*& first = firsts[seen->spec->membership->application_id];
    if (first == nullptr || age(*seen->spec) < age(*first)) first = seen->spec.get();
  }
  return firsts;
}

Present submitted_again(const FirstPods& firsts, const Present& present) {
  Present empty{.now = present.now, .configuration = present.configuration, .groups = present.groups};
  for (const Fact& object : present.objects) {
    if (std::holds_alternative<NamespaceSeen>(object)) empty.objects.push_back(object);
  }
  for (const auto& [id, first] : firsts) {
    auto pod = std::make_shared<PodSpec>(*first);
    pod->node_name.clear();
    pod->gates = {};
    pod->deleting = false;
    empty.objects.emplace_back(PodSeen{std::move(pod)});
  }
  return empty;
}

struct Verdict {
  std::string queue;
  std::string rejection;
};

absl::flat_hash_map<std::string, Verdict> verdicts_in(const Present& cluster) {
  const ClusterView view = Rehearsal(cluster).view();
  absl::flat_hash_map<std::string, Verdict> verdicts;
  for (const auto& application : view.rejected) verdicts[application->id] = {.rejection = application->rejection};
  for (const ApplicationRow& application : view.applications) verdicts[application.id] = {.queue = application.queue};
  return verdicts;
}

}  // namespace

std::vector<PlacementChange> changed_placements(const Present& present,
                                                const std::shared_ptr<const Configuration>& proposed) {
  const FirstPods firsts = first_pods_of(present);
  Present cluster = submitted_again(firsts, present);
  auto before = verdicts_in(cluster);
  cluster.configuration = proposed;
  auto after = verdicts_in(cluster);

  std::vector<PlacementChange> changes;
  for (const auto& [unused, first] : firsts) {
    const std::string& id = first->membership->application_id;
    if (before[id].queue == after[id].queue) continue;
    changes.push_back({.application = id,
                       .user = first->membership->user.name,
                       .before = before[id].queue,
                       .after = after[id].queue,
                       .rejection = after[id].rejection});
  }
  return changes;
}

}  // namespace alicorn::plan
