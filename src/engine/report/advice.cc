#include "engine/report/advice.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "engine/commit/events.h"
#include "engine/planning/preemption/preemptor.h"
#include "engine/report/waits.h"
#include "engine/state/nominations.h"

namespace alicorn::engine {
namespace {

std::string why_not(PreemptionStatus status, const Pod& pod) {
  const std::string& queue = pod.application->queue->path;
  switch (status) {
    case PreemptionStatus::NoUse: return "Preemption would not help with this.";
    case PreemptionStatus::SwitchedOff: return "Preemption is switched off for the partition.";
    case PreemptionStatus::PodNeverPreempts: return "It will not preempt: its preemptionPolicy is Never.";
    case PreemptionStatus::BeyondMinimum: return "It will not preempt: its gang has its minimum without it.";
    case PreemptionStatus::NoGuarantee:
      return fmt::format("It will not preempt: {} is guaranteed none of what it asks for.", queue);
    case PreemptionStatus::OverGuarantee:
      return fmt::format("It will not preempt: {} does not fit in what is left of the guarantee of {}.",
                         pod.is_placed_with_gang() ? "its gang" : "it", queue);
    case PreemptionStatus::Fenced: return fmt::format("It will not preempt: {} is a preemption fence.", queue);
    case PreemptionStatus::TooYoung:
      if (pod.failed_starts.any() || pod.application->failed_starts.any()) {
        return "It will not preempt for a while: a pod of its application was given a node, and could not be bound.";
      }
      return fmt::format("It will look for victims once it has waited for the preemption delay of {}.",
                         format_duration(pod.application->queue->properties.preemption_delay));
    case PreemptionStatus::NotSearchedYet: return "It may preempt, and the search for victims has yet to run.";
    case PreemptionStatus::MemberCannotStart:
      return "It will not preempt: a member of its gang could not start even on an empty node. Check the members' "
             "requests, selectors and volume claims.";
    case PreemptionStatus::NobodyOverGuarantee:
      return "It may preempt, but no queue in its reach is over its guarantee.";
    case PreemptionStatus::NotEnough:
      if (pod.is_placed_with_gang())
        return "It may preempt, but the pods that it may take would not make room for the whole gang.";
      return "It may preempt, but the pods that it may take would not make room for it on any node.";
    case PreemptionStatus::VictimsTooYoung:
      return "It may preempt, but pods that it needs have yet to run for the alicorn.preemption.minRuntime of their "
             "queue.";
    case PreemptionStatus::UnderWay: return "It has preempted, and the room is held for it.";
  }
  std::unreachable();
}

std::string_view remedy_for(constraints::Reason rule) {
  using enum constraints::Reason;
  switch (rule) {
    case Cordoned: return "Uncordon the node";
    case Taint: return "Give the pod a toleration for the taints of the node";
    case NodeAffinity: return "Change the pod's nodeSelector or node affinity, or the labels of the node";
    case DeclaredFeatures: return "Upgrade the kubelet, or turn on the feature that the pod needs, on the node";
    case HostPort: return "Use another host port, or end the pod that has it on the node";
    case DiskInUse:
    case ClaimInUse: return "End the pod that has the volume, to run on the node";
    case AttachLimit: return "Detach a volume from the node";
    case VolumeMissing: return "Restore the claim's volume, to run on the node";
    case VolumeAffinity:
    case VolumeZone: return "Make room where the pod's volume is, or use a volume that reaches the node";
    case NoVolumeToBind: return "Add a volume for the pod's claim, or a provisioner, that reaches the node";
    case NoStorageCapacity: return "Ask for a smaller volume, or add storage for the node";
    case SpreadLabelMissing: return "Put the spread constraint's topology label on the node";
    case Spread: return "Raise maxSkew, or make room in the emptier domains, to run on the node";
    case PodAffinity: return "Relax the pod's affinity, or start a pod that it selects near the node";
    case PodAntiAffinity: return "Relax the pod's anti-affinity, or move the pods that it selects away from the node";
    case OthersAntiAffinity: return "Change the pod's labels, or move the pods that repel it away from the node";
    case DevicesElsewhere:
      return "Make room where the claim's devices are, or give the pod a claim of its own, to run on the node";
    case ClaimHasMostConsumers: return "Spread the pods over several claims, to run on the node";
    case ResourceNeedsClaim: return "Ask for the devices through a ResourceClaim, to run on the node";
    case NoDevices: return "Relax the claim's selectors and constraints, or free devices that suit it, on the node";
    case DevicesTainted: return "Give the claim a toleration for the taints of the devices on the node";
    case DevicePoolUnusable: return "Check the driver's ResourceSlices for the node";
    case DeviceSelectorError:
    case NoMatchingDevices:
      return "Ask for fewer devices, or relax the claim's selectors and constraints, to run on the node";
    case TooManyDevices: return "Ask for a count of devices, and not for All, to run on the node";
    case DeviceSearchTooLong: return "Use fewer requests or constraints in the claim, to run on the node";
  }
  std::unreachable();
}

}  // namespace

std::string spell_out(const ResourceMap& resources) {
  std::vector<std::string> parts;
  for (const auto& [name, amount] : resources) {
    if (name != kPods || resources.size() == 1)
      parts.push_back(fmt::format("{} {}", format_amount(name, amount), name));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

PreemptionExplanation explain_preemption(Pod& pod, const Wait& wait, Instant now) {
  const bool under_way = pod.is_nominated_for(NominationKind::Preemption);
  PreemptionExplanation result{.status = under_way ? PreemptionStatus::UnderWay : wait.preemption};
  result.text = why_not(result.status, pod);
  if (result.status == PreemptionStatus::TooYoung) result.at = std::max(preempts_from(Unit(pod)), now);
  if (!under_way) return result;
  for (const Pod* victim : pod.nomination->victims) {
    result.victims.push_back({.namespace_name = victim->spec->namespace_name,
                              .title = full_name(*victim->spec),
                              .queue = victim->application != nullptr ? victim->application->queue->path : ""});
    if (overdue_at(*victim) != kNever) result.at = std::max(result.at.value_or(now), overdue_at(*victim));
  }
  return result;
}

std::vector<std::string> remedies_for_slots(const LimitInTheWay& limit) {
  return {fmt::format("Wait for {} of those applications to end.", limit.used - limit.limit + 1),
          fmt::format("Raise maxapplications of {} to {}.", title_of(limit), limit.used + 1)};
}

std::vector<std::string> remedies_for_quota(const LimitInTheWay& limit, const Pod& pod) {
  const Application& application = *pod.application;
  const Queue& leaf = *application.queue;
  const auto spell = [&](Amount amount) {
    return fmt::format("{} {}", format_amount(limit.resource, amount), limit.resource);
  };
  const Amount needed = saturating_add(limit.used, limit.asked);
  std::string raise = fmt::format("Raise the maximum of {} to {}", title_of(limit), spell(needed));
  if (limit.kind == "queue" && limit.queue == kRootQueue) {
    return {"Wait for the other gangs of its queue to get the rest of their minResources.", "Add nodes."};
  }
  if (limit.kind == "queue" && limit.queue == leaf.path && !leaf.quota_namespace.empty()) {
    const bool is_own = leaf.quota_namespace == application.namespace_name();
    raise += ", in the annotation yunikorn.apache.org/namespace.quota of the namespace " +
             (is_own ? leaf.quota_namespace : "that has set it");
  }
  const PodGroup* group = application.pod_group.get();
  const bool counts_all = group != nullptr && group->spec && group->placed == 0;
  const Amount* declared = counts_all ? find_value(group->spec->min_resources, limit.resource) : nullptr;
  if (declared != nullptr && *declared > limit.limit) {
    return {fmt::format("Lower minResources in the PodGroup to at most {}: waiting will not help.", spell(limit.limit)),
            raise + "."};
  }
  return {limit.asked > limit.limit
              ? fmt::format("Ask for at most {}: the {} alone is over the limit, so waiting will not help.",
                            spell(limit.limit), pod.is_placed_with_gang() ? "gang" : "pod")
              : fmt::format("Wait for pods there to free {}.", spell(needed - limit.limit)),
          raise + "."};
}

std::vector<std::string> remedies_for_nodes(const NodeCounts& counts, const Pod& pod) {
  const std::string add_node =
      fmt::format("Add a node that suits the pod, with {} free.", spell_out(pod.size->to_map()));
  if (counts.nearest == nullptr) return {add_node};
  if (!pod.size->fits_in(counts.nearest->capacity))
    return {"Ask for less: no node that suits it is large enough, even when empty.", add_node};

  const NodesInTheWay::NearestMiss& miss = *counts.nodes.nearest_miss;
  std::vector<std::string> remedies;
  if (counts.nearest_fault) {
    remedies.push_back(
        fmt::format("On {}, {}. {}", miss.node, text_of(*counts.nearest_fault), remedy_for(*counts.nearest_fault)));
  } else if (counts.nearest_rule) {
    const std::string also = miss.lacking.empty() ? "" : fmt::format(", and free {} there", spell_out(miss.lacking));
    remedies.push_back(fmt::format("{} {}{}.", remedy_for(*counts.nearest_rule), miss.node, also));
  } else if (miss.lacking.empty()) {
    remedies.push_back(fmt::format("Wait for the pod that has reserved {} to be placed.", miss.node));
  } else {
    remedies.push_back(
        fmt::format("Wait for pods on {} to free {}, or ask for that much less.", miss.node, spell_out(miss.lacking)));
  }
  if (!pod.has_required_node()) remedies.push_back(add_node);
  return remedies;
}

std::string remedy_for(const constraints::ClaimFault& fault) {
  using enum constraints::ClaimFault::Kind;
  switch (fault.kind) {
    case Missing:
    case DeviceClaimMissing: return fmt::format("Create the claim {}, or correct its name in the pod.", fault.claim);
    case Deleting:
    case DeviceClaimDeleting:
    case Lost: return fmt::format("Create the claim {} anew.", fault.claim);
    case NotOwned:
      return fmt::format("Delete the claim {}, which is another pod's, or rename the pod's volume.", fault.claim);
    case AwaitsController:
      return fmt::format("See the events of the claim {} for why it is not bound yet.", fault.claim);
    case DeviceClaimNotMade:
      return "See the pod's events for why its claim is not made: its ResourceClaimTemplate may be missing, or a "
             "ResourceQuota used up.";
    case DeviceClaimNotOwned: return "Create the pod anew, so that it gets a claim of its own.";
    case DeviceClaimUnsupported:
    case ClassUnsupported: return fmt::format("Do without {}, or use another schedulerName.", fault.detail);
    case DeviceClaimTooLarge: return "Split the request over several claims.";
    case TooManySelectors: return "Join the selectors of each request with &&.";
    case DeviceClaimNotReady:
      return fmt::format("See status.devices of the claim {} for what its driver waits for.", fault.claim);
    case DeviceClaimRollingBack:
      return fmt::format("Wait for the API server to take the write to the claim {}.", fault.claim);
    case ClassMissing:
      return fmt::format("Install the driver of the class {}, or correct its name in the claim.", fault.claim);
    case ClassSelector: return fmt::format("Have the selector of the class {} corrected.", fault.claim);
    case RequestSelector:
      return "Create the claim or its template anew with another selector. Read an attribute that some devices lack "
             "with has(), or with .? and orValue().";
  }
  std::unreachable();
}

}  // namespace alicorn::engine
