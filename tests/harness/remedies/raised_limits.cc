#include "harness/remedies/raised_limits.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

std::optional<std::string> namespace_in(const Raise& raise) {
  return part_of(raise.where, R"(.* of the namespace (\S+)$)");
}

const QueueConfig& config_of(const std::string& path, const QueueConfig& top) {
  const auto is_above = [&](const QueueConfig& child) { return (path + ".").starts_with(child.path + "."); };
  return path == top.path ? top : config_of(path, *std::ranges::find_if(top.children, is_above));
}

void apply_to(const Raise& raise, ResourceMap& amounts, std::uint64_t& applications) {
  for (const auto& [resource, amount] : raise.amounts) amounts[resource] = amount;
  if (raise.applications != 0) applications = raise.applications;
}

void apply_to(const Raise& raise, Quota& quota) {
  apply_to(raise, raise.setting == "guarantee" ? quota.guaranteed : quota.max, quota.max_applications);
}

// A user who falls under the wildcard gets a limit of their own before it.
void apply_to(const Raise& raise, std::vector<Limit>& limits) {
  auto limit = std::ranges::find(limits, raise.name, &Limit::name);
  if (limit == limits.end()) {
    const auto wildcard = std::ranges::find(limits, "*", &Limit::name);
    require(wildcard != limits.end(), "a remedy raises a limit that does not exist", raise.name);
    limit = limits.insert(wildcard, Limit(*wildcard));
    limit->name = raise.name;
  }
  apply_to(raise, limit->max, limit->max_applications);
}

std::string yaml_of(const ResourceMap& amounts) {
  Words entries;
  for (const auto& [resource, amount] : amounts) entries.push_back(resource + ": " + format_amount(resource, amount));
  return "{" + absl::StrJoin(entries, ", ") + "}";
}

std::string yaml_of(const QueueConfig& queue) {
  Words limits;
  for (const auto& [key, list] : {std::pair("users", queue.user_limits), {"groups", queue.group_limits}}) {
    for (const Limit& limit : list) {
      limits.push_back(fmt::format("{{{}: ['{}'], maxresources: {}, maxapplications: {}}}", key, limit.name,
                                   yaml_of(limit.max), limit.max_applications));
    }
  }
  const std::string resources = fmt::format("resources: {{max: {}, guaranteed: {}}}, ", yaml_of(queue.quota.max),
                                            yaml_of(queue.quota.guaranteed));
  return fmt::format("{}maxapplications: {}, limits: [{}]", queue.path == kRootQueue ? "" : resources,
                     queue.quota.max_applications, absl::StrJoin(limits, ", "));
}

}  // namespace

bool can_apply(const Raise& raise) { return raise.where.empty() || namespace_in(raise); }

void apply(const std::vector<Raise>& raises, const ClusterView& view, QueueFileDraft& draft, TestCluster& cluster) {
  std::map<std::string, QueueConfig> edited;
  for (const Raise& raise : raises) {
    if (const std::optional<std::string> name = namespace_in(raise)) {
      NamespaceSpec space = *cluster.namespaces().at(*name);
      apply_to(raise, space.quota);
      cluster.put(std::move(space));
      continue;
    }
    QueueConfig& queue =
        edited.try_emplace(raise.queue, config_of(raise.queue, view.configuration->queues->default_partition().root))
            .first->second;
    if (raise.kind.empty()) {
      apply_to(raise, queue.quota);
    } else {
      apply_to(raise, raise.kind == "user" ? queue.user_limits : queue.group_limits);
    }
  }
  for (const auto& [path, queue] : edited) draft.override_keys(path, yaml_of(queue));
  const std::string problem = edited.empty() ? "" : cluster.configure(draft.yaml());
  require(problem.empty(), "a remedy makes the queue file invalid", problem);
}

}  // namespace alicorn::test
