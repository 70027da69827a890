#include "plan/resubmission.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>

#include "model/application_identity.h"
#include "plan/dry_run.h"

namespace alicorn::plan {
namespace {

using FirstPods = std::map<ApplicationIdentity, const PodSpec*>;

FirstPods first_pods_of(const Snapshot& snapshot) {
  // Times are in whole seconds, and a pod that declares a gang comes before its members.
  const auto age = [](const PodSpec& pod) {
    return std::tuple(pod.created, !pod.membership->gang, std::string_view(pod.name));
  };
  FirstPods firsts;
  for (const Fact& object : snapshot.objects) {
    const auto* seen = std::get_if<PodSeen>(&object);
    if (seen == nullptr || !seen->spec->ours || seen->spec->membership->placeholder) continue;
    const PodSpec*& first = firsts[ApplicationIdentity::of(*seen->spec)];
    if (first == nullptr || age(*seen->spec) < age(*first)) first = seen->spec.get();
  }
  return firsts;
}

Snapshot submitted_again(const FirstPods& firsts, const Snapshot& snapshot) {
  Snapshot empty{.now = snapshot.now, .configuration = snapshot.configuration, .groups = snapshot.groups};
  for (const Fact& object : snapshot.objects) {
    if (std::holds_alternative<NamespaceSeen>(object)) empty.objects.push_back(object);
  }
  for (const auto& [identity, first] : firsts) {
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

// The verdicts are keyed by each first pod's namespace and name, since one ID may stand for several applications.
absl::flat_hash_map<std::string, Verdict> verdicts_in(const Snapshot& cluster) {
  const ClusterView view = DryRun(cluster).view();
  absl::flat_hash_map<std::string, Verdict> verdicts;
  for (const auto& row : view.rejected) verdicts[full_name(*row->rejected_pod)] = {.rejection = row->rejection};
  for (const PodRow& pod : view.pods) {
    if (pod.application) verdicts[full_name(*pod.spec)] = {.queue = view.applications[*pod.application].queue};
  }
  return verdicts;
}

}  // namespace

std::vector<PlacementChange> changed_placements(const Snapshot& snapshot,
                                                const std::shared_ptr<const Configuration>& proposed,
                                                const ApplicationIds& ids) {
  const FirstPods firsts = first_pods_of(snapshot);
  Snapshot cluster = submitted_again(firsts, snapshot);
  auto before = verdicts_in(cluster);
  cluster.configuration = proposed;
  auto after = verdicts_in(cluster);

  std::vector<PlacementChange> changes;
  for (const auto& [unused, first] : firsts) {
    const std::string pod = full_name(*first);
    if (before[pod].queue == after[pod].queue) continue;
    changes.push_back({.application = ids.of(*first),
                       .user = first->membership->user.name,
                       .before = before[pod].queue,
                       .after = after[pod].queue,
                       .rejection = after[pod].rejection});
  }
  std::ranges::stable_sort(changes, {}, &PlacementChange::application);
  return changes;
}

}  // namespace alicorn::plan
