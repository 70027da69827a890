#include "cli/queue_table.h"

#include <fmt/format.h>

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "cli/table.h"

namespace alicorn::cli {
namespace {

constexpr Amount kMillicoresPerCore = 1000;

std::string describe_cores(Amount millicores) {
  return fmt::format("{} {}", static_cast<double>(millicores) / kMillicoresPerCore,
                     millicores == kMillicoresPerCore ? "core" : "cores");
}

std::string describe_other(std::string_view resource, Amount amount) {
  if (resource == "nvidia.com/gpu") return fmt::format("{} {}", amount, amount == 1 ? "GPU" : "GPUs");
  return fmt::format("{} {}", format_amount(resource, amount), resource);
}

std::string pod_count(const ResourceMap& resources) {
  const Amount* pods = resources.find(kPods);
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

std::string describe_resources(const ResourceMap& resources) {
  std::vector<std::string> parts;
  if (const Amount* millicores = resources.find(kVcore)) parts.push_back(describe_cores(*millicores));
  if (const Amount* bytes = resources.find(kMemory)) parts.push_back(format_amount(kMemory, *bytes));
  for (const auto& [resource, amount] : resources) {
    if (resource != kVcore && resource != kMemory && resource != kPods)
      parts.push_back(describe_other(resource, amount));
  }
  return parts.empty() ? "-" : fmt::to_string(fmt::join(parts, ", "));
}

std::string format_queue_table(const ClusterView& view) {
  std::vector<Row> rows;
  if (!view.queues.empty()) add_queue_rows(view, view.queues.front(), 0, rows);
  return format_table(
      {{"QUEUE"}, {"USED"}, {"GUARANTEED"}, {"MAX"}, {"RUNNING", Align::Right}, {"WAITING", Align::Right}},
      std::move(rows));
}

}  // namespace alicorn::cli
