#include "config/read_written_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "config/input_limits.h"
#include "config/queue_file.h"
#include "config/spelling.h"
#include "config/yaml_fields.h"

namespace alicorn {
namespace {

using YamlNodes = std::vector<const YamlNode*>;

// A key that is spelt right but stands in the wrong mapping is most often indented wrongly.
std::string fix_for_misplaced_key(std::string_view key, std::span<const std::string_view> keys) {
  static const std::vector<std::pair<std::vector<std::string_view>, std::string_view>> owners = {
      {{"guaranteed", "max"}, "resources"},
      {{"vcore", "memory", "pods", "nvidia.com/gpu"}, "max, guaranteed or maxresources"},
      {{"resources", "submitacl", "adminacl", "properties", "childtemplate"}, "a queue"},
      {{"maxapplications"}, "a queue or a limit"},
      {{"queues", "limits"}, "a queue or a partition"},
      {{"maxresources"}, "a limit"},
      {{"users", "groups"}, "a limit or a filter"},
      {{"placementrules", "nodesortpolicy", "preemption", "usergroupresolver"}, "a partition"},
      {{"create", "value", "filter"}, "a placement rule"},
  };
  for (const auto& [names, owner] : owners) {
    if (std::ranges::count(names, key) == 0) continue;
    return fmt::format("It belongs in {}, so check its indentation and that of the line above. {}", owner,
                       suggest(key, keys));
  }
  return suggest(key, keys);
}

template <typename Part, typename... Level>
std::vector<Part> read_each(const YamlNodes& nodes, Part (*read)(const YamlNode&, Problems&, Level...),
                            Problems& problems, Level... level) {
  std::vector<Part> parts;
  parts.reserve(nodes.size());
  for (const YamlNode* node : nodes) {
    if (problems.too_many()) break;
    parts.push_back(read(*node, problems, level...));
  }
  return parts;
}

bool within_levels(const YamlNode& node, int level, std::string_view what, Problems& problems) {
  if (level <= kMaxLevels) return true;
  problems.add(node.line, fmt::format("{} are nested too deeply.", what),
               fmt::format("Keep them within {} levels.", kMaxLevels));
  return false;
}

WrittenResources read_resources(const YamlFields& owner) {
  const YamlFields fields = owner.section("resources", {"guaranteed", "max"});
  return {.guaranteed = fields.texts_by_name("guaranteed"), .max = fields.texts_by_name("max")};
}

WrittenTemplate read_template(const YamlFields& queue) {
  const YamlFields fields = queue.section("childtemplate", {"maxapplications", "properties", "resources"});
  return {.max_applications = fields.count("maxapplications"),
          .properties = fields.texts_by_name("properties"),
          .resources = read_resources(fields)};
}

WrittenLimit read_limit(const YamlNode& node, Problems& problems) {
  const std::size_t known_problems = problems.count();
  const YamlFields fields(node, "a limit", {"limit", "users", "groups", "maxresources", "maxapplications"}, problems,
                          fix_for_misplaced_key);
  WrittenLimit limit{.line = node.line,
                     .description = fields.text("limit"),
                     .users = fields.names_with_quoted_numbers("users"),
                     .groups = fields.names_with_quoted_numbers("groups"),
                     .max_resources = fields.texts_by_name("maxresources"),
                     .max_applications = fields.count("maxapplications")};
  limit.incomplete = problems.count() > known_problems;
  return limit;
}

WrittenQueue read_queue(const YamlNode& node, Problems& problems, int level) {
  if (!within_levels(node, level, "Queues", problems)) return {.line = node.line, .incomplete = true};
  const std::size_t known_problems = problems.count();
  const YamlFields fields(node, "a queue",
                          {"name", "parent", "resources", "maxapplications", "properties", "adminacl", "submitacl",
                           "childtemplate", "queues", "limits"},
                          problems, fix_for_misplaced_key);
  WrittenQueue queue{.line = node.line,
                     .name = fields.text("name"),
                     .parent = fields.boolean("parent"),
                     .resources = read_resources(fields),
                     .max_applications = fields.count("maxapplications"),
                     .properties = fields.texts_by_name("properties"),
                     .admin_acl = fields.text("adminacl"),
                     .submit_acl = fields.text("submitacl"),
                     .child_template = read_template(fields)};
  const YamlNodes children = fields.mappings("queues");
  const YamlNodes limits = fields.mappings("limits");
  queue.incomplete = problems.count() > known_problems;

  queue.queues = read_each(children, read_queue, problems, level + 1);
  queue.limits = read_each(limits, read_limit, problems);
  return queue;
}

WrittenRule read_rule(const YamlNode& node, Problems& problems, int level) {
  if (!within_levels(node, level, "Parent rules", problems)) return {.line = node.line, .incomplete = true};
  const std::size_t known_problems = problems.count();
  const YamlFields fields(node, "a placement rule", {"name", "create", "value", "filter", "parent"}, problems,
                          fix_for_misplaced_key);
  const YamlFields filter = fields.section("filter", {"type", "users", "groups"});
  WrittenRule rule{
      .line = node.line,
      .name = fields.text("name"),
      .create = fields.boolean("create"),
      .filter = {.type = filter.text("type"), .users = filter.names("users"), .groups = filter.names("groups")},
      .value = fields.text("value")};
  const YamlNode* parent = fields.mapping("parent");
  rule.incomplete = problems.count() > known_problems;

  if (parent != nullptr) rule.parent = std::make_unique<WrittenRule>(read_rule(*parent, problems, level + 1));
  return rule;
}

WrittenQueue under_one_root(std::vector<WrittenQueue> top, const WrittenPartition& partition) {
  WrittenQueue root{.line = partition.line, .incomplete = partition.incomplete, .name = {std::string(kRootQueue)}};
  if (top.size() == 1 && lower_case(top.front().name.value) == kRootQueue) {
    root = std::move(top.front());
  } else {
    root.queues = std::move(top);
  }
  root.parent.value = true;
  if (root.limits.empty()) root.limits = partition.limits;
  return root;
}

WrittenPartition read_partition(const YamlNode& node, Problems& problems) {
  const std::size_t known_problems = problems.count();
  const YamlFields fields(
      node, "a partition",
      {"name", "queues", "placementrules", "limits", "nodesortpolicy", "preemption", "usergroupresolver"}, problems,
      fix_for_misplaced_key);
  const YamlFields preemption = fields.section("preemption", {"enabled", "quotapreemptionenabled"});
  const YamlFields node_sort = fields.section("nodesortpolicy", {"type", "resourceweights"});
  WrittenPartition partition{.line = node.line,
                             .name = fields.text("name"),
                             .preemption = preemption.boolean("enabled"),
                             .quota_preemption = preemption.boolean("quotapreemptionenabled"),
                             .node_sort = node_sort.text("type"),
                             .resource_weights = node_sort.numbers_by_name("resourceweights"),
                             .group_resolver = fields.section("usergroupresolver", {"type"}).text("type")};
  const YamlNodes queues = fields.mappings("queues");
  const YamlNodes rules = fields.mappings("placementrules");
  const YamlNodes limits = fields.mappings("limits");
  if (!fields.has("queues") && problems.count() == known_problems) {
    problems.add(node.line, "This partition has no queues.", "Add \"queues: [{name: root}]\", or a tree of your own.");
  }
  partition.incomplete = problems.count() > known_problems;

  std::string& name = partition.name.value;
  if (name.empty() || lower_case(name) == kDefaultPartition) name = kDefaultPartition;
  partition.rules = read_each(rules, read_rule, problems, 1);
  partition.limits = read_each(limits, read_limit, problems);
  partition.root = under_one_root(read_each(queues, read_queue, problems, 1), partition);
  return partition;
}

}  // namespace

WrittenFile read_written_file(const YamlNode& root, Problems& problems) {
  const std::size_t known_problems = problems.count();
  const YamlFields fields(root, "a queue file", {"partitions", "checksum"}, problems, fix_for_misplaced_key);
  fields.text("checksum");  // Only the type is checked, since the computed checksum replaces the value.
  const YamlNodes partitions = fields.mappings("partitions");
  WrittenFile file{.incomplete = problems.count() > known_problems};
  file.partitions = read_each(partitions, read_partition, problems);
  return file;
}

}  // namespace alicorn
