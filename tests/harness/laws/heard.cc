#include "harness/laws/heard.h"

#include "base/overloaded.h"

namespace alicorn::test {

void Heard::note(const Fact& fact) {
  std::visit(
      Overloaded{
          [&](const NamespaceSeen& seen) { namespace_labels[seen.spec->name] = seen.spec->labels; },
          [&](const NodeSeen& seen) { nodes.insert(seen.spec->name); },
          [&](const NodeGone& gone) { nodes.erase(gone.name); },
          [&](const PodSeen& seen) {
            pods[seen.spec->uid] = seen.spec;
            const Membership& membership = seen.spec->membership;
            if (membership.topology->is_set()) asks_for_topology.insert(membership.application_id);
          },
          [&](const PodGroupSeen& seen) {
            if (seen.spec->topology.is_set()) asks_for_topology.insert(seen.spec->key.name);
          },
          [&](const PodGone& gone) {
            pods.erase(gone.uid);
            succeeded.erase(gone.uid);
          },
          [&](const MemberSucceeded& gone) {
            pods.erase(gone.uid);
            succeeded[gone.uid] = *gone.group;
          },
          [&](const StorageSeen& seen) { storage.put(seen.object); },
          [&](const DeviceObjectSeen& seen) { has_device_classes |= source_of(seen.object) == Source::DeviceClasses; },
          [&](const StorageGone& gone) { storage.remove(gone.source, gone.key); },
          [&](const ListStarted& list) {
            if (list.source == Source::Nodes) nodes.clear();
            if (list.source == Source::Pods) pods.clear();
            if (list.source == Source::Pods) succeeded.clear();
            storage.remove_all(list.source);
          },
          [&](const Synced& list) { listed.insert(list.source); }, [&](const StandingBy&) { standing_by = true; },
          [&](const TakingOver&) { standing_by = false; }, [](const auto&) {}},
      fact);
}

void Heard::note_first_pods(const ClusterView& view) {
  for (const PodRow& pod : view.pods) {
    if (pod.originator) first_pods[view.applications[*pod.application].id] = pod.spec->name;
  }
}

}  // namespace alicorn::test
