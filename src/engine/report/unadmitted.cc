#include "engine/report/unadmitted.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>

#include "config/spelling.h"
#include "engine/admission/placement.h"
#include "engine/commit/status_writer.h"
#include "engine/report/waits.h"

namespace alicorn::engine {
namespace {

// Runs the placement rules once for all pods that they cannot tell apart.
class LikelyQueues {
 public:
  explicit LikelyQueues(State& state) : state_(state) {}

  std::string of(const PodSpec& pod) {
    const NamespaceSpec* space = state_.namespaces().find(pod.namespace_name);
    const Membership& membership = pod.membership;
    const auto group = membership.pod_group ? state_.group_objects().spec_of(group_key_of(pod)) : nullptr;
    const bool lacks_queue_of_group =
        membership.pod_group && membership.pod_group->api == PodGroupApi::Volcano && !group;
    if (space == nullptr || lacks_queue_of_group) return "";
    const std::string& named = group && !group->queue.empty() ? group->queue : membership.queue;
    const auto [entry, is_new] = queues_.try_emplace(
        Key(pod.namespace_name, named, membership.user.name, membership.user.groups, membership.tags));
    if (!is_new) return entry->second;
    PodSpec first_pod = pod;
    first_pod.membership.edit().queue = named;
    std::vector<RuleOutcome> outcomes;
    const auto queue = place({.first_pod = first_pod, .user = membership.user, .space = *space}, state_.partition(),
                             state_.queues(), outcomes);
    if (queue) entry->second = *queue;
    return entry->second;
  }

 private:
  using Key = std::tuple<std::string, std::string, std::string, std::vector<std::string>, StringMap>;

  State& state_;
  std::map<Key, std::string> queues_;
};

std::vector<UnadmittedPods> grouped_by_identity(const State& state) {
  std::vector<Pod*> pods = state.unadmitted().copy();
  std::erase_if(pods, [](const Pod* pod) { return pod->is_placeholder() || is_to_fail(*pod); });
  std::ranges::sort(pods, OldestFirst());
  std::vector<UnadmittedPods> groups;
  absl::flat_hash_map<ApplicationIdentity, std::size_t> places;
  for (Pod* pod : pods) {
    const auto [entry, is_new] = places.try_emplace(ApplicationIdentity::of(*pod->spec), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].pods.push_back(pod);
  }
  return groups;
}

bool is_rejected(const Pod* pod) { return cause_of_unadmitted(*pod) == Cause::Rejected; }

}  // namespace

std::vector<UnadmittedPods> unadmitted_by_application(State& state) {
  std::vector<UnadmittedPods> groups = grouped_by_identity(state);
  Applications& applications = state.applications();
  LikelyQueues queues(state);
  absl::flat_hash_set<std::string> ids;
  for (UnadmittedPods& group : groups) {
    const PodSpec& first = *group.pods.front()->spec;
    const ApplicationIdentity identity = ApplicationIdentity::of(first);
    group.application = applications.live().of(identity);
    if (group.application != nullptr) {
      group.id = group.application->id;
      group.queue = group.application->queue->path;
      continue;
    }
    if (std::ranges::any_of(group.pods, is_rejected)) group.rejection = applications.rejection_of(first);
    if (group.rejection == nullptr) group.queue = queues.of(first);
    group.id = group.rejection != nullptr ? group.rejection->id : std::string(identity.id);
    for (int tries = 0; applications.find(group.id) != nullptr || !ids.insert(group.id).second; ++tries)
      group.id = id_with_suffix(identity) + (tries == 0 ? "" : fmt::format("-{}", tries));
  }
  return groups;
}

Cause cause_of_unadmitted(const Pod& pod) {
  if (!pod.spec->gates->empty()) return Cause::Gates;
  if (pod.condition == PodCondition::GangFailed) return Cause::Gang;
  if (pod.condition == PodCondition::AwaitsGroup) return Cause::PodGroup;
  return pod.note().empty() ? Cause::Admission : Cause::Rejected;
}

std::string why_unadmitted(const Pod& pod, State& state) {
  const Cause cause = cause_of_unadmitted(pod);
  if (cause == Cause::Gates) return describe_gates(*pod.spec);
  if (cause == Cause::Gang) return "its gang has timed out, and it is being failed";
  if (cause != Cause::Admission) return pod.note();
  if (state.namespaces().find(pod.spec->namespace_name) == nullptr)
    return "the scheduler has not seen its namespace yet";
  if (const Application* last = state.applications().live().of(ApplicationIdentity::of(*pod.spec))) {
    if (last->state == ApplicationState::Failing)
      return "the last application of that name has failed, and its placeholders are being deleted";
    if (last->state == ApplicationState::Completing)
      return "the last application of that name is ending, and its placeholders are being deleted";
    if (last->resubmitted)
      return "the gang has been submitted again, and the pods of the last one are still terminating";
  }
  if (state.configuration() && state.partition().group_resolver != GroupResolver::None)
    return fmt::format("the groups of the user {} are being looked up", printable(pod.spec->membership->user.name));
  return "the scheduler is still reading the cluster";
}

}  // namespace alicorn::engine
