#include "cli/reports/queues.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <utility>

#include "base/amounts.h"
#include "base/escape_controls.h"

namespace alicorn::cli {
namespace {

struct Fullest {
  std::string resource;
  double fraction = 0;
};

Fullest fullest_of(const ResourceMap& used, const ResourceMap& limits) {
  Fullest fullest;
  for (const auto& [resource, amount] : used) {
    const Amount* limit = find_value(limits, resource);
    if (limit == nullptr || amount <= 0) continue;
    const double fraction = *limit > 0 ? static_cast<double>(amount) / static_cast<double>(*limit) : 1;
    if (fraction > fullest.fraction) fullest = {resource == kVcore ? "cpu" : resource, fraction};
  }
  return fullest;
}

// Root's maximum is the nodes' capacity, so its usage includes the pods of other schedulers.
ResourceMap used_in(Json queue) {
  ResourceMap used = queue["allocatedResource"].integer_map();
  add_to(used, queue["foreignResource"].integer_map());
  return used;
}

bool is_draining(Json queue) { return queue["status"].text() == "Draining"; }

void add_subtree_rows(Json queue, std::size_t depth, ResourceMap limits, const SortedMap<std::int64_t>& waiting_pods,
                      std::vector<TonedRow>& rows) {
  const ResourceMap max = queue["maxResource"].integer_map();
  for (const auto& [resource, amount] : max) {
    const Amount* above = find_value(limits, resource);
    const Amount least = above != nullptr ? std::min(*above, amount) : amount;
    limits[resource] = least;
  }
  const std::string path = queue["queuename"].string();
  const ResourceMap used = used_in(queue);
  const Fullest fullest = fullest_of(used, limits);
  const bool draining = is_draining(queue);
  const std::int64_t* waiting = find_value(waiting_pods, path);  // YuniKorn lacks it.
  // Root's zeros are hidden: its maximum is the sum of the nodes, and nodes list resources of which they have none.
  rows.push_back({{std::string(2 * depth, ' ') + path.substr(path.rfind('.') + 1) + (draining ? " (draining)" : ""),
                   usage_bar(fullest.fraction) + ' ' + fullest.resource, describe_resources(used),
                   describe_quota(queue["guaranteedResource"].integer_map()),
                   depth == 0 ? describe_resources(without_zeros(max)) : describe_quota(max),
                   std::to_string(queue["allocatedResource"][kPods].integer()),
                   std::to_string(waiting != nullptr ? *waiting : queue["pendingResource"][kPods].integer())},
                  draining || fullest.fraction >= 1 ? Tone::Warning : Tone::Plain});
  for (const Json child : queue["children"].items()) add_subtree_rows(child, depth + 1, limits, waiting_pods, rows);
}

void collect_draining(Json queue, std::vector<Json>& found) {
  if (is_draining(queue)) found.push_back(queue);
  for (const Json child : queue["children"].items()) collect_draining(child, found);
}

}  // namespace

std::string queues_report(Json root, const Style& style) {
  std::vector<TonedRow> rows;
  add_subtree_rows(root, 0, {}, root["waitingPods"].integer_map(), rows);
  return toned_table(
      {{"QUEUE"}, {"USAGE"}, {"USED"}, {"GUARANTEED"}, {"MAX"}, {"RUNNING", Align::Right}, {"WAITING", Align::Right}},
      std::move(rows), style);
}

std::string foreign_note(Json root) {
  const ResourceMap foreign = root["foreignResource"].integer_map();
  if (foreign.empty()) return "";
  return fmt::format("root's usage includes what other schedulers have placed, which is in no queue: {}.\n",
                     escape_controls(describe_quota(foreign)));
}

std::vector<Json> draining_queues(Json root) {
  std::vector<Json> found;
  collect_draining(root, found);
  return found;
}

std::string draining_note(Json queue, Json applications, const Style& style) {
  const std::vector<Json> inside = applications.item_vector();
  std::vector<std::string> ids;
  ids.reserve(inside.size());
  for (const Json application : inside) ids.push_back(application["applicationID"].string());
  const std::vector<std::string> children = queue["childNames"].strings();

  std::string remaining;
  if (!ids.empty()) remaining = fmt::format("{} ({})", counted(std::ssize(ids), "application"), first_few(ids));
  if (!children.empty()) {
    remaining += fmt::format("{}{} below it ({})", remaining.empty() ? "" : " and ",
                             counted(std::ssize(children), "queue"), first_few(children));
  }
  if (remaining.empty() && (queue["allocatedResource"] || queue["pendingResource"])) {
    remaining = "applications of other namespaces";
  }
  const std::string state = remaining.empty() ? "and has just become empty" : "and is kept by " + remaining;
  return style.paint(Tone::Plain,
                     fmt::format("{} is no longer in the queue file, {}.", queue["queuename"].string(), state)) +
         '\n';
}

}  // namespace alicorn::cli
