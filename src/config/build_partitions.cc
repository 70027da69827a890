#include "config/build_partitions.h"

#include <algorithm>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>

#include "config/access.h"
#include "config/quantity.h"
#include "config/queue_properties.h"
#include "config/rule_syntax.h"
#include "config/spelling.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

template <typename Value>
SortedMap<Value> without_lines(const SortedMap<Written<Value>>& map) {
  std::vector<std::pair<std::string, Value>> entries;
  entries.reserve(map.size());
  for (const auto& [name, written] : map) entries.emplace_back(name, written.value);
  return sorted_map(std::move(entries));
}

Quota build_quota(const WrittenResources& resources, std::uint64_t max_applications) {
  const auto unless_all_zero = [](const WrittenMap& quantities) {
    ResourceMap amounts = amounts_of(quantities);
    return has_positive_amount(amounts) ? std::move(amounts) : ResourceMap{};
  };
  return {.max = unless_all_zero(resources.max),
          .guaranteed = unless_all_zero(resources.guaranteed),
          .max_applications = max_applications};
}

ChildTemplate build_template(const WrittenTemplate& written) {
  std::vector<StringMap::value_type> properties;
  for (const auto& [name, text] : written.properties.value) {
    if (!name.empty() && !text.value.empty()) properties.emplace_back(name, text.value);
  }
  return {.quota = build_quota(written.resources, written.max_applications.value),
          .properties = parse_queue_properties(sorted_map(std::move(properties)))};
}

std::vector<Limit> build_limits(const std::vector<WrittenLimit>& written, const SubjectType& subject_type) {
  std::vector<Limit> limits;
  for (const WrittenLimit& limit : written) {
    const ResourceMap max = amounts_of(limit.max_resources);
    for (const WrittenText& name : limit.*subject_type.in_limit) {
      limits.push_back({.name = name.value, .max = max, .max_applications = limit.max_applications.value});
    }
  }
  return limits;
}

QueueConfig build_queue(const WrittenQueue& written, const QueueConfig& parent) {
  const std::string name = lower_case(written.name.value);
  QueueConfig queue{.path = parent.path.empty() ? name : parent.path + "." + name,
                    .is_parent = written.is_parent(),
                    .quota = build_quota(written.resources, written.max_applications.value),
                    .submit_acl = parse_acl(written.submit_acl.value),
                    .admin_acl = parse_acl(written.admin_acl.value),
                    .properties = parse_queue_properties(
                        inherit_properties(parent.properties.text, without_lines(written.properties.value))),
                    .user_limits = build_limits(written.limits, kUsers),
                    .group_limits = build_limits(written.limits, kGroups)};
  if (queue.is_parent) {
    queue.child_template = written.child_template.is_blank()
                               ? parent.child_template
                               : std::make_shared<const ChildTemplate>(build_template(written.child_template));
  }
  queue.children.reserve(written.queues.size());
  for (const WrittenQueue& child : written.queues) queue.children.push_back(build_queue(child, queue));
  return queue;
}

NameMatcher build_matcher(const WrittenNames& list) {
  if (list.size() == 1 && is_expression(list.front().value)) {
    return {.expression = list.front().value, .compiled = compile_expression(list.front().value)};
  }
  NameMatcher matcher;
  for (const WrittenText& name : list) {
    if (!name.value.empty()) matcher.names.push_back(name.value);
  }
  std::ranges::sort(matcher.names);
  return matcher;
}

PlacementRule build_rule(const WrittenRule& written) {
  const WrittenFilter& filter = written.filter;
  return {.kind = parse_rule_kind(written.name.value).value_or(RuleKind::Provided),
          .create = written.create.value,
          .value = lower_case(written.value.value),
          .filter = {.deny = lower_case(filter.type.value) == "deny",
                     .has_lists = !filter.users.empty() || !filter.groups.empty(),
                     .users = build_matcher(filter.users),
                     .groups = build_matcher(filter.groups)},
          .parent = written.parent ? std::make_shared<const PlacementRule>(build_rule(*written.parent)) : nullptr};
}

GroupResolver build_resolver(std::string_view type) {
  if (type == "os") return GroupResolver::Os;
  return type == "ldap" ? GroupResolver::Ldap : GroupResolver::None;
}

PartitionConfig build_partition(const WrittenPartition& written, GroupResolver resolver) {
  PartitionConfig partition{.name = written.name.value,
                            .root = build_queue(written.root, QueueConfig{}),
                            .preemption = !written.preemption.is_set() || written.preemption.value,
                            .quota_preemption = written.quota_preemption.value,
                            .group_resolver = resolver};
  for (const WrittenRule& rule : written.rules) partition.rules.push_back(build_rule(rule));
  if (partition.rules.empty()) partition.rules.push_back({.kind = RuleKind::Provided});
  if (written.node_sort.value == "binpacking") partition.node_sort.type = NodeSort::Binpacking;
  partition.node_sort.packs_gpus = written.node_sort.value.empty();
  if (!written.resource_weights.empty()) partition.node_sort.weights = without_lines(written.resource_weights);
  return partition;
}

}  // namespace

std::vector<PartitionConfig> build_partitions(const WrittenFile& file) {
  const GroupResolver resolver = build_resolver(file.partitions.front().group_resolver.value);
  std::vector<PartitionConfig> partitions;
  partitions.reserve(file.partitions.size());
  for (const WrittenPartition& partition : file.partitions) partitions.push_back(build_partition(partition, resolver));
  return partitions;
}

}  // namespace alicorn
