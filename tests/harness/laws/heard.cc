#include "harness/laws/heard.h"

#include "base/overloaded.h"

namespace alicorn::test {

void Heard::note(const Fact& fact) {
  std::visit(Overloaded{[&](const NamespaceSeen& seen) { namespace_labels[seen.spec->name] = seen.spec->labels; },
                        [&](const NodeSeen& seen) { nodes.insert(seen.spec->name); },
                        [&](const NodeGone& gone) { nodes.erase(gone.name); },
                        [&](const PodSeen& seen) { pods[seen.spec->uid] = seen.spec; },
                        [&](const PodGone& gone) { pods.erase(gone.uid); },
                        [&](const StorageSeen& seen) { storage.put(seen.object); },
                        [&](const StorageGone& gone) { storage.remove(gone.source, gone.key); },
                        [&](const ListStarted& list) {
                          if (list.source == Source::Nodes) nodes.clear();
                          if (list.source == Source::Pods) pods.clear();
                          storage.remove_all(list.source);
                        },
                        [&](const StandingBy&) { standing_by = true; }, [&](const TakingOver&) { standing_by = false; },
                        [](const auto&) {}},
             fact);
}

void Heard::note_first_pods(const ClusterView& view) {
  for (const PodRow& pod : view.pods) {
    if (pod.originator) first_pods[view.applications[*pod.application].id] = pod.spec->name;
  }
}

}  // namespace alicorn::test
