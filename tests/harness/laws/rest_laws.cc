#include "harness/laws/rest_laws.h"

#include <algorithm>
#include <map>
#include <utility>
#include <vector>

#include "harness/laws/group_laws.h"
#include "harness/laws/naive_room.h"
#include "harness/laws/naive_rules.h"
#include "harness/laws/tenant_laws.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

void expect_holders_as_in(const ClusterView& view, const PodSpec& pod, const Holders& holders) {
  for (const HeldBy& holder : holders.named) {
    const auto counts = [&](const PodRow& row) {
      const std::string application = row.application ? view.applications[*row.application].id : "";
      return row.node && application == holder.application && naively_passes_filter(pod, *view.nodes[*row.node].spec);
    };
    require(holder.weight == 0 || std::ranges::count_if(view.pods, counts) == holder.used.at(kPods),
            "an explanation miscounts the pods in the way", pod.name);
  }
}

void expect_explained(const Engine& engine, const ClusterView& view, const PodSpec& pod, const WaitRow& wait,
                      bool told) {
  const PodExplanation explanation = engine.explain_pod(pod.namespace_name, pod.name).value();
  require(explanation.summary.contains(wait.message), "an explanation differs from the view", explanation.summary);
  require(!explanation.remedies.empty() || explanation.cause == Cause::Unsupported ||
              explanation.pod_group.value_or(PodGroupRow()).phase == PodGroupPhase::Invalid,
          "an explanation has no remedy", explanation.summary);
  if (explanation.cause == Cause::Nodes && !pod.membership->pod_group && pod.membership->task_group.empty())
    expect_holders_as_in(view, pod, explanation.holders);
  require(told || pod.membership->placeholder, "no event says why a pod waits", pod.name);
  require(!told || !pod.membership->placeholder, "an event says why a placeholder waits", pod.name);
}

void expect_pods_as_in(const TestCluster& cluster, const ClusterView& view) {
  std::map<std::string, std::string> seen;
  for (const PodRow& pod : view.pods) seen[pod.spec->name] = pod.node ? view.nodes[*pod.node].spec->name : "";
  for (const auto& [name, pod] : cluster.pods()) {
    const bool rejected = pod->waiting->message.starts_with("application rejected") && !seen.contains(name);
    const bool undeclared = pod->waiting->message.contains("does not exist. Create it") && !seen.contains(name);
    const bool pending = pod->ours && !pod->deleting && pod->gates->empty() && !rejected && !undeclared;
    if (pod->node_name.empty() ? !pending : !cluster.nodes().contains(pod->node_name)) continue;
    const auto row = seen.extract(name);
    require(!row.empty(), "the engine has lost sight of a pod", name);
    require(row.mapped() == pod->node_name, "a pod is not where the engine has it", name);
  }
  if (!seen.empty()) throw Violation("the engine counts a pod that it should not", seen.begin()->first);
}

// With every time-out past, a gang has placeholders only if it has never had any room, and then it has all of them.
void expect_gang_at_rest(const ClusterView& view, const ApplicationRow& application) {
  const GangRow& gang = *application.gang;
  require(gang.phase != GangPhase::Resuming && gang.phase != GangPhase::Failing, "a gang is stuck in its time-out",
          application.id);
  std::int64_t lacking = 0;
  for (const TaskGroupRow& group : gang.groups) lacking += gang.phase == GangPhase::Forming ? group.members : 0;
  for (const RowIndex pod : application.pods) lacking -= view.pods[pod].spec->membership->placeholder ? 1 : 0;
  const bool is_paused = path_of(view, application).front()->properties.paused;
  require(lacking == 0 || (is_paused && lacking > 0), "a gang has too many placeholders, or too few", application.id);
}

// Past its limit, which of a namespace's made-up resource names count depends on the pods that it had before.
ResourceMap without_made_up_names(const ResourceMap& resources) {
  std::vector<ResourceMap::value_type> kept(resources.begin(), resources.end());
  std::erase_if(kept, [](const auto& entry) { return entry.first.starts_with(kMadeUpResourcePrefix); });
  return sorted_map(std::move(kept));
}

// A shared claim is charged to the pod that was placed first, and a successor knows only which was bound first.
std::set<std::string> nodes_with_shared_claims(const ClusterView& view) {
  std::set<std::string> nodes;
  for (const PodRow& pod : view.pods) {
    if (pod.node && !std::ranges::all_of(pod.spec->devices->claims, &PodClaim::from_template))
      nodes.insert(view.nodes[*pod.node].spec->name);
  }
  return nodes;
}

std::map<std::string, ResourceMap> usage_by_node(const ClusterView& view, const std::set<std::string>& sharing) {
  std::map<std::string, ResourceMap> usage = {{"all", without_made_up_names(view.queues.front().used)}};
  for (const NodeRow& node : view.nodes) usage[node.spec->name] = without_made_up_names(node.free);
  for (const std::string& node : sharing) {
    for (const char* device_class : {"gpu", "mig", "any"}) {
      usage[node].erase(device_class);
      usage[node].erase(std::string(kDeviceClassPrefix) + device_class);
    }
  }
  return usage;
}

}  // namespace

void expect_nothing_stuck(const Engine& engine, const ClusterView& view, const TestCluster& cluster,
                          const std::set<std::string>& told) {
  expect_pods_as_in(cluster, view);
  for (const PodRow& pod : view.pods) {
    const PodSpec& spec = *pod.spec;
    require(pod.node || pod.wait, "a pod waits for no reason", spec.name);
    require(!pod.nomination || pod.nomination->kind == NominationKind::Hold, "a pod waits for victims for ever",
            spec.name);
    require(pod.deletion == DeletionReason::None, "a pod is leaving for ever", spec.name);
    require(!pod.node || !spec.membership->placeholder, "a placeholder has outlived every time-out", spec.name);
    if (pod.wait) expect_explained(engine, view, spec, view.waits[*pod.wait], told.contains(spec.uid));
  }
  for (const ApplicationRow& application : view.applications) {
    require(!application.pods.empty(), "an application without pods does not end", application.id);
    if (application.gang) expect_gang_at_rest(view, application);
    if (application.pod_group) expect_group_at_rest(view, application);
  }
}

void expect_same_after_restart(const ClusterView& view, TestCluster cluster) {
  cluster.relist();
  std::vector<Fact> facts = {TimeIs{cluster.now}, StandingBy{}};  // So that it places nothing.
  facts.insert(facts.end(), cluster.unheard.begin(), cluster.unheard.end());
  Engine successor;
  std::vector<Fact> answers;
  for (const Effect& effect : successor.step(facts)) {
    if (const auto* lookup = std::get_if<LookUpGroups>(&effect)) {
      answers.emplace_back(GroupsLookedUp{.user = lookup->user, .groups = std::unexpected("the directory is down")});
    }
  }
  successor.observe(answers);
  const std::set<std::string> sharing = nodes_with_shared_claims(view);
  require(usage_by_node(successor.view(ViewScope::Totals), sharing) == usage_by_node(view, sharing),
          "a restart changes the usage");
}

void expect_nothing_left_behind(const ClusterView& view) {
  for (const QueueRow& queue : view.queues) {
    require(queue.is_managed && !queue.draining && queue.users.empty() && queue.groups.empty(),
            "a queue or an account outlives its pods", queue.path);
  }
}

}  // namespace alicorn::test
