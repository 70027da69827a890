#pragma once

#include <cstddef>
#include <string_view>

#include "api/browse/browse_request.h"

// The routes that read a view, one file for each subject, and the parts that they share.
namespace alicorn::api::browse {

json::object show_overview(BrowseRequest& request);
json::object list_queues(BrowseRequest& request);
json::object show_queue(BrowseRequest& request);
json::object list_applications(BrowseRequest& request);
json::object show_application(BrowseRequest& request);
json::object list_pods(BrowseRequest& request);
json::object list_nodes(BrowseRequest& request);
json::object show_node_map(BrowseRequest& request);
json::object show_node(BrowseRequest& request);
json::object list_accounts(BrowseRequest& request);
json::object list_events(BrowseRequest& request);

// The start of a queue's subtree, as a page of the queue list. A reply includes it so that all its figures are of one
// moment.
json::object first_queues_part(const ClusterView& view, std::string_view under, std::size_t most);
// Lists why pods wait in a queue and in the queues below it.
json::array waiting_reasons_part(const ClusterView& view, std::string_view queue);
json::object pod_part(const ClusterView& view, const PodRow& pod);
json::array preemptions_part(const BrowseRequest& request, std::string_view application);

// Both return null if the view has no such object.
const ApplicationRow* find_application(const ClusterView& view, std::string_view id);
const NodeRow* find_node(const ClusterView& view, std::string_view name);
json::object refuse_application(BrowseRequest& request, std::string_view id);
json::object refuse_node(BrowseRequest& request, std::string_view name);

// The result is 0 only if nothing is used, and reaches 100 only at the limit.
int percent_of(Amount used, Amount limit);

inline Amount amount_in(const ResourceMap& amounts, std::string_view resource) {
  const Amount* amount = find_value(amounts, resource);
  return amount == nullptr ? 0 : *amount;
}

// By our pods and those of other schedulers.
inline Amount taken_on(const NodeRow& node, std::string_view resource) {
  return saturating_add(amount_in(node.allocated, resource), amount_in(node.occupied, resource));
}

}  // namespace alicorn::api::browse
