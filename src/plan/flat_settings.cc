#include "plan/flat_settings.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "config/acl_syntax.h"
#include "config/quantity.h"
#include "config/queue_properties.h"
#include "config/read_settings.h"

namespace alicorn::plan {
namespace {

void add_amounts(const std::string& name, const ResourceMap& amounts, FlatSettings& flat) {
  for (const auto& [resource, amount] : amounts) {
    flat[fmt::format("{}.{}", name, resource)] = spell_quantity(resource, amount);
  }
}

void add_application_count(const std::string& prefix, std::uint64_t count, FlatSettings& flat) {
  if (count != 0) flat[prefix + "maxapplications"] = std::to_string(count);
}

void add_terms(const std::string& prefix, const Quota& quota, const QueueProperties& properties, FlatSettings& flat) {
  add_amounts(prefix + "resources.max", quota.max, flat);
  add_amounts(prefix + "resources.guaranteed", quota.guaranteed, flat);
  add_application_count(prefix, quota.max_applications, flat);
  for (const auto& [key, value] : properties.text) flat[fmt::format("{}properties.{}", prefix, key)] = value;
}

void add_template(const QueueConfig& queue, FlatSettings& flat) {
  if (const auto& inner = queue.child_template) add_terms("childtemplate.", inner->quota, inner->properties, flat);
}

void add_acl(const std::string& name, const Acl& acl, FlatSettings& flat) {
  if (acl.everyone) {
    flat[name] = "*";
    return;
  }
  if (!acl.users.empty()) flat[name + ".users"] = spell_acl_list(acl.users);
  if (!acl.groups.empty()) flat[name + ".groups"] = spell_acl_list(acl.groups);
}

void add_limits(std::string_view holder, const std::vector<Limit>& limits, FlatSettings& flat) {
  for (const Limit& limit : limits) {
    const std::string prefix = fmt::format("limits.{}[{}].", holder, limit.name);
    add_amounts(prefix + "maxresources", limit.max, flat);
    add_application_count(prefix, limit.max_applications, flat);
  }
}

std::string matcher_text(std::string_view kind, const NameMatcher& matcher) {
  const std::string names = matcher.expression.empty() ? spell_acl_list(matcher.names) : matcher.expression;
  return names.empty() ? "" : fmt::format(" {} {}", kind, names);
}

std::string rule_text(const PlacementRule& rule) {
  std::string text = title_of(rule) + (rule.create ? ", create" : "");
  if (const UserFilter& filter = rule.filter; filter.deny || filter.has_lists) {
    text += fmt::format(", {}{}{}", filter.deny ? "deny" : "allow", matcher_text("users", filter.users),
                        matcher_text("groups", filter.groups));
  }
  return rule.parent ? fmt::format("{}, parent ({})", text, rule_text(*rule.parent)) : text;
}

}  // namespace

FlatSettings flat_settings(const Configuration& configuration) {
  const PartitionConfig& partition = configuration.queues->default_partition();
  const char* const fair = partition.node_sort.packs_gpus ? "fair, with GPUs packed" : "fair";
  FlatSettings flat = {{"nodesortpolicy.type", partition.node_sort.type == NodeSort::Fair ? fair : "binpacking"},
                       {"preemption.enabled", fmt::format("{}", partition.preemption)},
                       {"preemption.quotapreemptionenabled", fmt::format("{}", partition.quota_preemption)}};
  for (const auto& [resource, weight] : partition.node_sort.weights) {
    flat["nodesortpolicy.resourceweights." + resource] = fmt::format("{}", weight);
  }
  for (std::size_t i = 0; i < partition.rules.size(); ++i) {
    flat[fmt::format("placementrules[{}]", i)] = rule_text(partition.rules[i]);
  }
  for (const auto& [key, value] : configuration.extra) {
    if (is_scheduling_setting(key)) flat[key] = value;
  }
  return flat;
}

FlatSettings flat_settings(const QueueConfig& queue) {
  FlatSettings flat;
  if (queue.is_parent) flat["parent"] = "true";
  add_terms("", queue.quota, queue.properties, flat);
  add_template(queue, flat);
  add_acl("submitacl", queue.submit_acl, flat);
  add_acl("adminacl", queue.admin_acl, flat);
  add_limits("user", queue.user_limits, flat);
  add_limits("group", queue.group_limits, flat);
  // The order matters, since a user in several groups is charged to the first.
  if (queue.group_limits.size() > 1) {
    flat["limits.grouporder"] =
        absl::StrJoin(queue.group_limits, ",", [](std::string* out, const Limit& limit) { *out += limit.name; });
  }
  return flat;
}

FlatSettings inherited_settings(const QueueConfig& parent) {
  FlatSettings flat;
  add_terms("", {}, {.text = inherit_properties(parent.properties.text, {})}, flat);
  add_template(parent, flat);
  return flat;
}

}  // namespace alicorn::plan
