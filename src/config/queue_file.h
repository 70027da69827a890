#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/resource_map.h"
#include "base/time.h"
#include "config/access.h"

// A queue file that has passed validation, with defaults and inheritance worked out. Queue names are in lower case.
namespace alicorn {

constexpr std::string_view kDefaultPartition = "default";
constexpr std::string_view kRootQueue = "root";
constexpr std::string_view kDefaultQueue = "root.default";
constexpr std::string_view kRecoveryQueue = "root.@recovery@";
constexpr std::string_view kEveryone = "*";

enum class ApplicationSort : std::uint8_t { Fifo, Fair };
enum class PreemptionPolicy : std::uint8_t { Default, Fence, Disabled };

struct QueueProperties {
  ApplicationSort application_sort = ApplicationSort::Fifo;
  bool priority_first = true;
  bool priority_fence = false;
  std::int32_t priority_offset = 0;
  PreemptionPolicy preemption_policy = PreemptionPolicy::Default;
  Duration preemption_delay = std::chrono::seconds(30);
  Duration quota_preemption_delay{};

  // Alicorn's own.
  bool smallest_first = false;
  bool lends_on_guesses = false;
  bool preempts_within_queue = false;
  bool paused = false;
  Duration half_life{};    // Of past use. Zero for no memory at all.
  Duration min_runtime{};  // Before which no job is a victim.

  StringMap text;  // All properties as REST reports them, including inherited and unknown ones.
};

// An empty map, or a count of 0, sets nothing. A map that was all zeros in the file is empty here.
struct Quota {
  ResourceMap max;
  ResourceMap guaranteed;
  std::uint64_t max_applications = 0;

  bool operator==(const Quota&) const = default;
};

struct ChildTemplate {
  Quota quota;
  QueueProperties properties;
};

// What one user or group, or kEveryone, may use in a queue's subtree.
struct Limit {
  std::string name;
  ResourceMap max;
  std::uint64_t max_applications = 0;
};

struct QueueConfig {
  std::string path;
  bool is_parent = false;
  Quota quota;
  Acl submit_acl;
  Acl admin_acl;
  QueueProperties properties;
  std::shared_ptr<const ChildTemplate> child_template;  // The nearest template. Null on a leaf, or if no queue has one.
  std::vector<Limit> user_limits;                       // One limit for each name, in file order.
  std::vector<Limit> group_limits;
  std::vector<QueueConfig> children;
};

enum class RuleKind : std::uint8_t { Provided, User, Tag, Fixed };

struct PlacementRule {
  RuleKind kind = RuleKind::Provided;
  bool create = false;
  std::string value;  // In lower case: a tag's name, or a fixed queue.
  UserFilter filter;
  std::shared_ptr<const PlacementRule> parent;
};

// Returns a short title such as "provided" or "tag namespace".
std::string title_of(const PlacementRule& rule);

enum class NodeSort : std::uint8_t { Fair, Binpacking };

struct NodeSortPolicy {
  NodeSort type = NodeSort::Fair;
  bool packs_gpus = true;                                         // The file names no type.
  SortedMap<double> weights = {{"memory", 1.0}, {"vcore", 1.0}};  // Finite, and none negative.
};

enum class GroupResolver : std::uint8_t { None, Os, Ldap };

struct PartitionConfig {
  std::string name;
  QueueConfig root;                  // Holds the partition's limits too.
  std::vector<PlacementRule> rules;  // Never empty, and without the implicit recovery rule.
  NodeSortPolicy node_sort;
  bool preemption = true;
  bool quota_preemption = false;
  GroupResolver group_resolver = GroupResolver::None;  // Taken from the file's first partition at start-up.
};

struct WrittenFile;

struct QueueFile {
  std::vector<PartitionConfig> partitions;
  std::string text;
  std::string checksum;
  std::shared_ptr<const WrittenFile> written;  // The file's own spelling, which the config route echoes.

  // The partition that all pods use. A file without it is not valid.
  const PartitionConfig& default_partition() const;
};

}  // namespace alicorn
