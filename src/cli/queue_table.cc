#include "cli/queue_table.h"

#include <cstddef>
#include <utility>
#include <vector>

#include "base/amounts.h"
#include "cli/table.h"

namespace alicorn::cli {
namespace {

std::string pod_count(const ResourceMap& resources) {
  const Amount* pods = find_value(resources, kPods);
  return std::to_string(pods != nullptr ? *pods : 0);
}

void add_queue_rows(const ClusterView& view, const QueueRow& queue, std::size_t depth, std::vector<Row>& rows) {
  const std::string name = queue.path.substr(queue.path.rfind('.') + 1);
  rows.push_back({std::string(2 * depth, ' ') + name, describe_resources(queue.used),
                  describe_resources(queue.quota.guaranteed), describe_resources(queue.quota.max),
                  pod_count(queue.used), pod_count(queue.pending)});
  for (const RowIndex child : queue.children) add_queue_rows(view, view.queues[child], depth + 1, rows);
}

}  // namespace

std::string format_queue_table(const ClusterView& view) {
  std::vector<Row> rows;
  if (!view.queues.empty()) add_queue_rows(view, view.queues.front(), 0, rows);
  return format_table(
      {{"QUEUE"}, {"USED"}, {"GUARANTEED"}, {"MAX"}, {"RUNNING", Align::Right}, {"WAITING", Align::Right}},
      std::move(rows));
}

}  // namespace alicorn::cli
