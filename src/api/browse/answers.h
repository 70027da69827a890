#pragma once

#include <string_view>

#include "api/browse/question.h"

// The routes that read a view, one file for each subject, and the parts that they share.
namespace alicorn::api::browse {

json::object show_overview(Question& question);
json::object list_queues(Question& question);
json::object show_queue(Question& question);
json::object list_applications(Question& question);
json::object show_application(Question& question);
json::object list_pods(Question& question);
json::object list_nodes(Question& question);
json::object show_node_map(Question& question);
json::object show_node(Question& question);
json::object list_accounts(Question& question);
json::object list_events(Question& question);

bool is_within(std::string_view queue, std::string_view ancestor);
// Lists why pods wait in a queue and in the queues below it.
json::array waiting_reasons_part(const ClusterView& view, std::string_view queue);
json::object pod_part(const ClusterView& view, const PodRow& pod);
json::array preemptions_part(const Question& question, std::string_view application);

// Both return null if the view has no such object.
const ApplicationRow* find_application(const ClusterView& view, std::string_view id);
const NodeRow* find_node(const ClusterView& view, std::string_view name);
json::object refuse_application(Question& question, std::string_view id);
json::object refuse_node(Question& question, std::string_view name);

// The result is 0 only if nothing is used, and reaches 100 only at the limit.
int percent_of(Amount used, Amount limit);

inline Amount amount_in(const ResourceMap& amounts, std::string_view resource) {
  const Amount* amount = find_value(amounts, resource);
  return amount == nullptr ? 0 : *amount;
}

}  // namespace alicorn::api::browse
