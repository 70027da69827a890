#include "api/explanations.h"

#include <fmt/core.h>

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/application_parts.h"
#include "api/json_stream.h"
#include "api/permissions/visible_explanation.h"
#include "api/query.h"

namespace alicorn::api {
namespace {

json::object limit_part(const LimitInTheWay& limit) {
  return Fields()
      .always("kind", limit.kind)
      .always("name", limit.name)
      .unless_empty("queue", limit.queue)
      .always("resource", limit.resource)
      .always("used", limit.used)
      .always("limit", limit.limit)
      .always("asked", limit.asked)
      .always("jobAsks", limit.job_asks)
      .always("askedAhead", limit.asked_ahead)
      .take();
}

json::object node_count_part(const NodesInTheWay::Count& count) {
  return Fields().always("reason", count.reason).always("nodes", count.nodes).take();
}

json::object nearest_miss_part(const NodesInTheWay::NearestMiss& miss) {
  return Fields()
      .always("node", miss.node)
      .unless_empty("reason", miss.reason)
      .unless_empty("lacking", miss.lacking)
      .take();
}

json::object nodes_part(const NodesInTheWay& nodes) {
  return Fields()
      .always("total", nodes.total)
      .unless_empty("counts", each_part(nodes.counts, node_count_part))
      .unless_empty("nearestMiss", part_if_set(nodes.nearest_miss, nearest_miss_part))
      .unless_empty("reserved", nodes.reserved)
      .take();
}

json::object domain_part(const DomainInTheWay& domain) {
  return Fields()
      .always("level", domain.level)
      .always("members", domain.members)
      .unless_empty("closest", domain.closest)
      .always("hasOtherMembers", domain.has_other_members)
      .always("membersWithRoom", domain.members_with_room)
      .unless_empty("lacking", domain.lacking)
      .take();
}

json::object holder_part(const HeldBy& holder) {
  Fields fields;
  fields.unless_empty("application", holder.application)
      .unless_empty("queue", holder.queue)
      .unless_empty("user", holder.user);
  if (holder.is_foreign) fields.always("foreign", true);
  if (!holder.is_foreign && holder.application.empty()) fields.always("applications", holder.applications);
  return fields.unless_empty("used", holder.used)
      .unless_empty("placeholders", holder.placeholders)
      .unless_empty("held", holder.held)
      .take();
}

json::object preemption_part(const PreemptionExplanation& preemption) {
  return Fields()
      .always("outlook", name_of(preemption.status))
      .always("text", preemption.text)
      .unless_empty("at", part_if_set(preemption.at, rfc3339))
      .unless_empty("victims",
                    each_part(preemption.victims, [](const Victim& victim) { return to_json(victim.title); }))
      .take();
}

json::object pod_explanation_json(const PodExplanation& pod) {
  Fields fields;
  fields.always("namespace", pod.namespace_name)
      .always("name", pod.name)
      .unless_empty("application", pod.application)
      .unless_empty("queue", pod.queue)
      .unless_empty("user", pod.user)
      .always("created", rfc3339(pod.created))
      .unless_empty("request", pod.request)
      .unless_empty("node", pod.node)
      .always("cause", name_of(pod.cause))
      .always("summary", pod.summary)
      .unless_empty("limit", part_if_set(pod.limit, limit_part))
      .unless_empty("nodes", part_if_set(pod.nodes, nodes_part))
      .unless_empty("domain", part_if_set(pod.domain, domain_part))
      .unless_empty("gang", part_if_set(pod.gang, gang_part))
      .unless_empty("podGroup", part_if_set(pod.pod_group, pod_group_part))
      .unless_empty("estimate", part_if_set(pod.estimate, estimate_part))
      .unless_empty("turnOf", pod.turn_of)
      .unless_empty("placeholders", each_part(pod.placeholders, pod_explanation_json))
      .unless_empty("holders", each_part(pod.holders.listed(), holder_part));
  if (pod.pods_ahead) fields.always("podsAhead", *pod.pods_ahead);
  return fields.unless_empty("preemption", part_if_set(pod.preemption, preemption_part))
      .unless_empty("policies", pod.policies)
      .unless_empty("remedies", pod.remedies)
      .unless_empty("placement", each_part(pod.placement, rule_outcome_part))
      .take();
}

json::object waiting_part(const ApplicationExplanation::Waiting& waiting) {
  return Fields().always("pods", waiting.pods).always("first", pod_explanation_json(waiting.first)).take();
}

json::object application_explanation_json(const ApplicationExplanation& application) {
  return Fields()
      .always("application", application.application)
      .unless_empty("namespace", application.namespace_name)
      .unless_empty("queue", application.queue)
      .unless_empty("user", application.user)
      .always("state", name_of(application.state))
      .always("summary", application.summary)
      .always("placedPods", application.placed_pods)
      .always("waitingPods", application.waiting_pods)
      .unless_empty("estimate", part_if_set(application.estimate, estimate_part))
      .unless_empty("waiting", each_part(application.waiting, waiting_part))
      .unless_empty("placement", each_part(application.placement, rule_outcome_part))
      .take();
}

// Until the scheduler has listed the cluster, not knowing a name says nothing about it.
http::Response unknown_name(const EngineAccess& engine, std::string_view message) {
  const ViewPtr view = engine.view(ViewScope::Queues);
  if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
  if (view->synced) return error_response(http::Status::NotFound, message);
  return error_response(http::Status::Unavailable, "The scheduler is still listing the cluster. Try again shortly.");
}

}  // namespace

http::Response get_pod_explanation(const EngineAccess& engine, const http::Call& call, const Viewer& viewer) {
  const std::string& namespace_name = path_value_of(call, "namespace");
  const std::string& name = path_value_of(call, "name");
  const Viewer::Namespaces own = viewer.visible_among([&] { return NamespaceNames{namespace_name}; });
  if (!own) return own.error();
  if (!own->show(namespace_name)) {
    return error_response(http::Status::Forbidden,
                          fmt::format("{} may not list pods in the namespace \"{}\". Check the namespace, or ask its "
                                      "owner for that right.",
                                      viewer.user, namespace_name));
  }
  if (auto pod = engine.explain_pod(namespace_name, name); pod && own->show(namespace_name, pod->created)) {
    const Viewer::Namespaces visible = viewer.visible_among([&] { return namespaces_in(*pod); });
    if (!visible) return visible.error();
    hide_others(*pod, *visible);
    return json_response(pod_explanation_json(*pod));
  }
  return unknown_name(engine, fmt::format("The scheduler knows no pod {}/{}. Check the namespace and the name, that "
                                          "the pod has not ended, and that its spec.schedulerName is yunikorn.",
                                          namespace_name, name));
}

http::Response get_application_explanation(const EngineAccess& engine, const http::Call& call, const Viewer& viewer) {
  const std::string& id = path_value_of(call, "id");
  if (auto found = engine.explain_application(id)) {
    const Viewer::Namespaces visible = viewer.visible_among([&] { return namespaces_in(*found); });
    if (!visible) return visible.error();
    // Another tenant's application is answered as one that does not exist.
    if (visible->show(found->namespace_name, found->created)) {
      hide_others(*found, *visible);
      return json_response(application_explanation_json(*found));
    }
  }
  return unknown_name(engine, fmt::format("The scheduler knows no application \"{}\". Check the ID against those that "
                                          "`alicorn apps` lists, or explain one of its pods.",
                                          id));
}

}  // namespace alicorn::api
