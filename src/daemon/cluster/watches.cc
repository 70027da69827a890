#include "daemon/cluster/watches.h"

#include <functional>
#include <memory>
#include <optional>
#include <utility>

#include "model/facts.h"
#include "workload/decode.h"

namespace alicorn::cluster {
namespace {

using Object = simdjson::dom::element;
using Decoder = std::function<std::optional<Fact>(const Object&)>;

kube::WatchHandlers feeding(FactFeed& facts, Source source, Decoder seen, Decoder deleted) {
  const auto add_through = [&facts](Decoder decoder) {
    return [&facts, decode = std::move(decoder)](const Object& object) {
      if (auto fact = decode(object)) facts.add(std::move(*fact));
    };
  };
  return {.on_list_started = [&facts, source] { facts.add(ListStarted{source}); },
          .on_synced = [&facts, source] { facts.add(Synced{source}); },
          .on_seen = add_through(std::move(seen)),
          .on_deleted = add_through(std::move(deleted))};
}

Fact namespace_seen(const Object& object) {
  return NamespaceSeen{std::make_shared<const NamespaceSpec>(workload::decode_namespace(object))};
}

Fact node_seen(const Object& object) {
  return NodeSeen{std::make_shared<const NodeSpec>(workload::decode_node(object))};
}

Fact spark_job_seen(const Object& object) {
  return SparkJobSeen{std::make_shared<const SparkJobSpec>(workload::decode_spark_job(object))};
}

Fact spark_job_gone(const Object& object) {
  SparkJobSpec job = workload::decode_spark_job(object);
  return SparkJobGone{.namespace_name = std::move(job.namespace_name), .name = std::move(job.name)};
}

Fact priority_class_seen(const Object& object) {
  return PriorityClassSeen{std::make_shared<const PriorityClassSpec>(workload::decode_priority_class(object))};
}

Fact priority_class_gone(const Object& object) {
  return PriorityClassGone{workload::decode_priority_class(object).name};
}

Fact disruption_budget_seen(const Object& object) {
  return DisruptionBudgetSeen{std::make_shared<const DisruptionBudgetSpec>(workload::decode_disruption_budget(object))};
}

Fact disruption_budget_gone(const Object& object) {
  DisruptionBudgetSpec budget = workload::decode_disruption_budget(object);
  return DisruptionBudgetGone{.namespace_name = std::move(budget.namespace_name), .name = std::move(budget.name)};
}

Watch storage_watch(FactFeed& facts, Source source, std::string group, std::string plural) {
  return {{.resource = {.group = std::move(group), .plural = std::move(plural)}},
          feeding(
              facts, source,
              [source](const Object& object) { return StorageSeen{workload::decode_storage(source, object)}; },
              [source](const Object& object) { return workload::decode_deleted_storage(source, object); })};
}

}  // namespace

std::vector<Watch> watches_for_engine(FactFeed& facts, const Settings& settings) {
  const workload::PodOptions pod_options = {.generate_unique_app_id = settings.generate_unique_app_id};
  const auto pod_seen = [pod_options](const Object& pod) { return workload::decode_pod(pod, pod_options); };
  return {
      {{.resource = {.plural = "namespaces"}},
       feeding(facts, Source::Namespaces, namespace_seen, workload::decode_deleted_namespace)},
      {{.resource = {.plural = "nodes"}}, feeding(facts, Source::Nodes, node_seen, workload::decode_deleted_node)},
      {{.resource = {.plural = "pods"}, .field_selector = "status.phase!=Succeeded,status.phase!=Failed"},
       feeding(facts, Source::Pods, pod_seen, workload::decode_deleted_pod)},
      {{.resource = {.group = "sparkoperator.k8s.io", .version = "v1beta2", .plural = "sparkapplications"},
        .optional = true},
       feeding(facts, Source::SparkJobs, spark_job_seen, spark_job_gone)},
      {{.resource = {.group = "scheduling.k8s.io", .plural = "priorityclasses"}, .optional = true},
       feeding(facts, Source::PriorityClasses, priority_class_seen, priority_class_gone)},
      {{.resource = {.group = "policy", .plural = "poddisruptionbudgets"}, .optional = true},
       feeding(facts, Source::DisruptionBudgets, disruption_budget_seen, disruption_budget_gone)},
      storage_watch(facts, Source::Claims, "", "persistentvolumeclaims"),
      storage_watch(facts, Source::Volumes, "", "persistentvolumes"),
      storage_watch(facts, Source::StorageClasses, "storage.k8s.io", "storageclasses"),
      storage_watch(facts, Source::CsiNodes, "storage.k8s.io", "csinodes"),
      storage_watch(facts, Source::CsiDrivers, "storage.k8s.io", "csidrivers"),
      storage_watch(facts, Source::StorageCapacities, "storage.k8s.io", "csistoragecapacities"),
      storage_watch(facts, Source::Attachments, "storage.k8s.io", "volumeattachments"),
  };
}

}  // namespace alicorn::cluster
