#include "codec/kinds.h"

#include <algorithm>
#include <memory>
#include <utility>

namespace alicorn::codec {
namespace {

template <typename Spec>
std::shared_ptr<const Spec> shared(Spec spec) {
  return std::make_shared<const Spec>(std::move(spec));
}

template <typename Gone, typename Spec>
Gone gone_from_namespace(Spec spec) {
  return {.namespace_name = std::move(spec.namespace_name), .name = std::move(spec.name)};
}

}  // namespace

const Kind* kind_named(std::string_view name) {
  const auto* found = std::ranges::find(kKinds, name, &Kind::name);
  return found == kKinds.end() ? nullptr : found;
}

std::optional<Fact> decode_seen(Source source, const simdjson::dom::element& object, const PodOptions& options) {
  switch (source) {
    case Source::Namespaces: return NamespaceSeen{shared(decode_namespace(object))};
    case Source::Nodes: return NodeSeen{shared(decode_node(object))};
    case Source::Pods: return decode_pod(object, options);
    case Source::SparkJobs: return SparkJobSeen{shared(decode_spark_job(object))};
    case Source::PriorityClasses: return PriorityClassSeen{shared(decode_priority_class(object))};
    case Source::DisruptionBudgets: return DisruptionBudgetSeen{shared(decode_disruption_budget(object))};
    default: return StorageSeen{decode_storage(source, object)};
  }
}

Fact decode_deleted(Source source, const simdjson::dom::element& object) {
  switch (source) {
    case Source::Namespaces: return decode_deleted_namespace(object);
    case Source::Nodes: return decode_deleted_node(object);
    case Source::Pods: return decode_deleted_pod(object);
    case Source::SparkJobs: return gone_from_namespace<SparkJobGone>(decode_spark_job(object));
    case Source::PriorityClasses: return PriorityClassGone{decode_priority_class(object).name};
    case Source::DisruptionBudgets: return gone_from_namespace<DisruptionBudgetGone>(decode_disruption_budget(object));
    default: return decode_deleted_storage(source, object);
  }
}

}  // namespace alicorn::codec
