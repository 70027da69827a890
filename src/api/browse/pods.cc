#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "api/browse/answers.h"
#include "base/overloaded.h"

namespace alicorn::api::browse {
namespace {

// In the order of their enums.
constexpr auto kNominationKinds = std::to_array<std::string_view>({"reservation", "preemption", "swap"});
constexpr auto kDeletionReasons = std::to_array<std::string_view>({"", "preempted", "replaced", "released"});

std::string_view state_of(const PodRow& pod) {
  if (pod.spec->deleting || pod.deletion != DeletionReason::None) return "leaving";
  return pod.node ? "running" : "waiting";
}

bool is_found(const Search& search, const PodSpec& pod) {
  return search.empty() || search.finds({full_name(pod), pod.node_name, pod.membership->task_group});
}

json::object unadmitted_pod_part(const ClusterView& view, const UnadmittedPod& pod, std::string_view application) {
  json::object part = pod_part(view, {.spec = pod.spec});
  part["application"] = to_json(application);
  part["reason"] = to_json(pod.why);
  return part;
}

}  // namespace

json::object pod_part(const ClusterView& view, const PodRow& pod) {
  const PodSpec& spec = *pod.spec;
  const auto nomination_part = [&view](const NominationRow& nomination) {
    return Fields()
        .always("kind", kNominationKinds.at(std::to_underlying(nomination.kind)))
        .always("node", view.nodes[*nomination.node].spec->name)
        .always("victims",
                each_part(nomination.victims, [](const PodSpecPtr& victim) { return to_json(full_name(*victim)); }))
        .take();
  };
  Fields fields;
  fields.always("namespace", spec.namespace_name)
      .always("name", spec.name)
      .always("state", state_of(pod))
      .always("created", rfc3339(spec.created))
      .always("request", *spec.requests)
      .always("priority", spec.priority)
      .always("foreign", !spec.ours)
      .unless_empty("taskGroup", spec.membership->task_group)
      .always("placeholder", spec.membership->placeholder)
      .always("placeholderUsed", pod.node && pod.took_over)
      .unless_empty("exit", kDeletionReasons.at(std::to_underlying(pod.deletion)))
      .unless_empty("claim", part_if_set(pod.nomination && pod.nomination->node ? pod.nomination : std::nullopt,
                                         nomination_part));
  if (pod.application) fields.always("application", view.applications[*pod.application].id);
  if (pod.node) fields.always("node", view.nodes[*pod.node].spec->name).always("placed", rfc3339(pod.placed_at));
  if (pod.wait) fields.always("reason", view.waits[*pod.wait].message);
  return fields.take();
}

json::object list_pods(BrowseRequest& request) {
  const ClusterView& view = request.view();
  const std::string_view id = request.text("application");
  const std::string_view node_name = request.text("node");
  if (id.empty() == node_name.empty())
    return request.refuse(http::Status::BadRequest, "Give either application or node.");
  std::vector<RowIndex> rows;
  std::span<const UnadmittedPod> unadmitted;
  if (id.empty()) {
    const NodeRow* node = find_node(view, node_name);
    if (node == nullptr) return refuse_node(request, node_name);
    rows = node->pods;
    std::ranges::sort(rows);
  } else {
    const ApplicationRow* application = find_application(view, id);
    if (application == nullptr) return refuse_application(request, id);
    rows = application->pods;
    unadmitted = application->unadmitted;
  }

  const std::string_view state = request.choice("state", {"waiting", "running", "leaving"});
  const Search& search = request.search();
  std::vector<std::variant<const UnadmittedPod*, const PodRow*>> listed;
  for (const UnadmittedPod& pod : unadmitted) {
    if ((state.empty() || state == "waiting") && is_found(search, *pod.spec)) listed.emplace_back(&pod);
  }
  std::ranges::stable_partition(rows, [&view](RowIndex row) { return !view.pods[row].node; });
  for (const RowIndex row : rows) {
    const PodRow& pod = view.pods[row];
    if ((state.empty() || state_of(pod) == state) && is_found(search, *pod.spec)) listed.emplace_back(&pod);
  }
  const Overloaded part_of{[&](const UnadmittedPod* pod) { return unadmitted_pod_part(view, *pod, id); },
                           [&](const PodRow* pod) { return pod_part(view, *pod); }};
  return request.page(std::move(listed), [&part_of](const auto& pod) { return std::visit(part_of, pod); });
}

}  // namespace alicorn::api::browse
