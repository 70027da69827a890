#include "api/permissions/visible_view.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace alicorn::api {
namespace {

std::shared_ptr<const Configuration> without_queue_file(const Configuration& configuration) {
  const QueueFile empty = {.partitions = {{.name = std::string(kDefaultPartition)}}};
  return std::make_shared<const Configuration>(
      Configuration{.settings = {.cluster_id = configuration.settings.cluster_id,
                                 .topology_levels = configuration.settings.topology_levels},
                    .queues = std::make_shared<const QueueFile>(empty)});
}

QueueRow totals_of(const QueueRow& queue) {
  QueueRow row = {.path = queue.path,
                  .parent = queue.parent,
                  .children = queue.children,
                  .is_leaf = queue.is_leaf,
                  .is_managed = queue.is_managed,
                  .draining = queue.draining,
                  .quota = queue.quota,
                  .properties = queue.properties,
                  .used = queue.used,
                  .pending = queue.pending,
                  .preempting = queue.preempting,
                  .headroom = queue.headroom,
                  .priority = queue.priority,
                  .running_applications = queue.running_applications + queue.starting_applications.size(),
                  .demand = queue.demand,
                  .waiting_pods = queue.waiting_pods,
                  .waiting_by_cause = queue.waiting_by_cause};
  row.properties.text = {};  // It may hold anything. The policies that were read from it stay.
  return row;
}

class VisibleCopier {
 public:
  VisibleCopier(const ClusterView& whole, const VisibleNamespaces& namespaces, ClusterView& part)
      : whole_(whole), namespaces_(namespaces), part_(part) {}

  void copy_applications() {
    for (RowIndex i = 0; i < whole_.applications.size(); ++i) {
      if (!namespaces_.show(whole_.applications[i].namespace_name, whole_.applications[i].created)) continue;
      const auto index = static_cast<RowIndex>(part_.applications.size());
      application_rows_[i] = index;
      ApplicationRow row = whole_.applications[i];
      for (RowIndex& pod : row.pods) pod = copy_pod(pod, index);
      part_.applications.push_back(std::move(row));
    }
    for (RowIndex i = 0; i < whole_.queues.size(); ++i) {
      part_.queues[i].applications = renumbered(whole_.queues[i].applications, application_rows_);
    }
    for (const auto archive : {&ClusterView::finished, &ClusterView::rejected}) {
      std::ranges::copy_if(whole_.*archive, std::back_inserter(part_.*archive),
                           [this](const auto& row) { return namespaces_.show(row->namespace_name, row->created); });
    }
    std::ranges::copy_if(whole_.unadmitted, std::back_inserter(part_.unadmitted), [this](const ApplicationRow& row) {
      return namespaces_.show(row.namespace_name, row.created);
    });
  }

  // After the applications.
  void copy_nodes() {
    for (RowIndex i = 0; i < whole_.pods.size(); ++i) {
      const PodRow& pod = whole_.pods[i];
      if (!pod.application && namespaces_.show(pod.spec->namespace_name, pod.spec->created)) copy_pod(i, std::nullopt);
    }
    part_.nodes = whole_.nodes;
    for (NodeRow& node : part_.nodes) {
      node.pods = renumbered(node.pods, pod_rows_);
      node.nominees = renumbered(node.nominees, pod_rows_);
      node.foreign_nominees.clear();
    }
  }

  // In place of copy_nodes(). A pod's own spec tells where it runs.
  void name_nodes_of_pods() {
    Renumbering node_rows;
    const auto name = [&](RowIndex& node) {
      const auto [entry, is_new] = node_rows.try_emplace(node, part_.nodes.size());
      if (is_new) part_.nodes.push_back({std::make_shared<const NodeSpec>(NodeSpec{whole_.nodes[node].spec->name})});
      node = entry->second;
      return &part_.nodes[node];
    };
    for (RowIndex i = 0; i < part_.pods.size(); ++i) {
      PodRow& pod = part_.pods[i];
      if (pod.node) name(*pod.node)->pods.push_back(i);
      if (pod.nomination && pod.nomination->node) name(*pod.nomination->node);
    }
  }

 private:
  using Renumbering = absl::flat_hash_map<RowIndex, RowIndex>;

  static std::vector<RowIndex> renumbered(const std::vector<RowIndex>& rows, const Renumbering& copied) {
    std::vector<RowIndex> kept;
    for (const RowIndex row : rows) {
      if (const auto found = copied.find(row); found != copied.end()) kept.push_back(found->second);
    }
    return kept;
  }

  RowIndex copy_pod(RowIndex index, std::optional<RowIndex> application) {
    PodRow& pod = part_.pods.emplace_back(whole_.pods[index]);
    pod.application = application;
    if (pod.nomination) {
      std::erase_if(pod.nomination->victims,
                    [this](const PodSpecPtr& victim) { return !namespaces_.show(victim->namespace_name); });
    }
    if (pod.wait) {
      const auto [entry, is_new] = wait_rows_.try_emplace(*pod.wait, part_.waits.size());
      if (is_new) part_.waits.push_back(whole_.waits[*pod.wait]);
      pod.wait = entry->second;
    }
    return pod_rows_[index] = static_cast<RowIndex>(part_.pods.size() - 1);
  }

  const ClusterView& whole_;
  const VisibleNamespaces& namespaces_;
  ClusterView& part_;
  Renumbering application_rows_;
  Renumbering pod_rows_;
  Renumbering wait_rows_;
};

}  // namespace

NamespaceNames namespaces_in(const ViewPtr& view) {
  NamespaceNames names;
  if (!view) return names;
  for (const ApplicationRow& application : view->applications) names.insert(application.namespace_name);
  for (const ApplicationRow& application : view->unadmitted) names.insert(application.namespace_name);
  for (const auto& application : view->finished) names.insert(application->namespace_name);
  for (const auto& application : view->rejected) names.insert(application->namespace_name);
  for (const PodRow& pod : view->pods) {
    if (!pod.application) names.insert(pod.spec->namespace_name);
  }
  names.erase("");
  return names;
}

ViewPtr visible_part(const ViewPtr& view, ViewScope scope, const Viewer& viewer, const VisibleNamespaces& namespaces) {
  if (viewer.is_administrator()) return view;
  ClusterView part = {.configuration = without_queue_file(*view->configuration),
                      .started = view->started,
                      .now = view->now,
                      .synced = view->synced,
                      .node_count = view->node_count,
                      .allocation_count = view->allocation_count,
                      .applications_by_state = view->applications_by_state,
                      .occupied = view->occupied};
  std::ranges::transform(view->queues, std::back_inserter(part.queues), totals_of);
  VisibleCopier copier(*view, namespaces, part);
  if (scope == ViewScope::Full) {
    copier.copy_applications();
    viewer.lists_nodes ? copier.copy_nodes() : copier.name_nodes_of_pods();
  }
  return std::make_shared<const ClusterView>(std::move(part));
}

}  // namespace alicorn::api
