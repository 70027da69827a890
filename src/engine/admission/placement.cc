#include "engine/admission/placement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "config/spelling.h"

namespace alicorn::engine {
namespace {

constexpr std::ptrdiff_t kMaxQueueDepth = 64;

// A rule gives a path, nothing (an empty path), or an error that ends placement.
using RuleResult = std::expected<std::string, std::string>;

std::string tag_value(const Applicant& applicant, std::string_view tag) {
  const PodSpec& pod = applicant.first_pod;
  const std::uint64_t max_applications = applicant.space.quota.max_applications;
  if (tag == "namespace") return pod.namespace_name;
  if (tag == "namespace.parentqueue") return applicant.space.parent_queue;
  if (tag == "namespace.resourcemaxapps") return max_applications == 0 ? "" : std::to_string(max_applications);
  if (tag == "application.create.force") return applicant.forced ? "true" : "false";
  if (tag == "yunikorn.apache.org/creationtime") {
    return std::to_string(std::chrono::floor<std::chrono::seconds>(pod.created).time_since_epoch().count());
  }
  const std::string* value = pod.membership.tags.find(tag);
  return value == nullptr ? "" : *value;
}

struct QueueName {
  std::string text;
  bool qualified = false;
};

QueueName name_from(const PlacementRule& rule, const Applicant& applicant) {
  const auto one_segment = [](const std::string& text) {
    return QueueName{absl::StrReplaceAll(text, {{".", "_dot_"}})};
  };
  const auto path_or_segment = [&](const std::string& text) {
    return text.starts_with("root.") ? QueueName{.text = text, .qualified = true} : one_segment(text);
  };
  switch (rule.kind) {
    case RuleKind::Provided: return path_or_segment(applicant.first_pod.membership.queue);
    case RuleKind::User: return one_segment(applicant.user.name);
    case RuleKind::Tag: return path_or_segment(tag_value(applicant, rule.value));
    case RuleKind::Fixed:
      return {.text = rule.value, .qualified = rule.value == kRootQueue || rule.value.starts_with("root.")};
  }
  std::unreachable();
}

std::optional<std::string> fault_in(const std::string& name) {
  if (std::ranges::count(name, '.') >= kMaxQueueDepth) {
    return fmt::format("invalid queue name '{}': it has more than {} levels", printable(name), kMaxQueueDepth);
  }
  for (const absl::string_view segment : absl::StrSplit(name, '.')) {
    if (!is_queue_name({segment.data(), segment.size()})) {
      return fmt::format("invalid queue name '{}': use 1 to 64 letters, digits and _ : # / @ - for each level",
                         printable(name));
    }
  }
  return std::nullopt;
}

RuleResult evaluate(const PlacementRule& rule, const Applicant& applicant, const QueueTree& queues) {
  if (!rule.filter.passes(applicant.user)) return "";
  const QueueName name = name_from(rule, applicant);
  if (name.text.empty()) return "";
  if (std::optional<std::string> fault = fault_in(name.text)) return std::unexpected(std::move(*fault));

  std::string path = absl::AsciiStrToLower(name.text);
  if (!name.qualified) {
    RuleResult parent = rule.parent ? evaluate(*rule.parent, applicant, queues) : std::string(kRootQueue);
    if (!parent || parent->empty()) return parent;
    if (const Queue& queue = queues.nearest(*parent); queue.path == *parent && queue.is_leaf) {
      return std::unexpected(fmt::format("parent rule returned a leaf queue: {}", queue.path));
    }
    path = *parent + "." + path;
  }
  return rule.create || queues.nearest(path).path == path ? path : "";
}

bool may_submit(const User& user, const Queue& target) {
  for (const Queue& queue : PathToRoot(target)) {
    if (queue.config && (queue.config->submit_acl.admits(user) || queue.config->admin_acl.admits(user))) return true;
  }
  return false;
}

// One test for a leaf that exists and for the parent of one that does not, so that neither can be draining.
bool takes(std::string_view path, const User& user, const QueueTree& queues) {
  if (path == kRecoveryQueue || path.starts_with(std::string(kRecoveryQueue) + ".")) return false;
  const Queue& queue = queues.nearest(path);
  const bool exists = queue.path == path;
  return queue.is_leaf == exists && !queue.draining && may_submit(user, queue);
}

RuleResult by_rules(const Applicant& applicant, const PartitionConfig& partition, const QueueTree& queues) {
  for (const PlacementRule& rule : partition.rules) {
    RuleResult path = evaluate(rule, applicant, queues);
    if (!path || (!path->empty() && takes(*path, applicant.user, queues))) return path;
  }
  if (queues.nearest(kDefaultQueue).path == kDefaultQueue && takes(kDefaultQueue, applicant.user, queues)) {
    return std::string(kDefaultQueue);
  }
  return std::unexpected("no placement rule matched");
}

}  // namespace

std::expected<std::string, std::string> place(const Applicant& applicant, const PartitionConfig& partition,
                                              const QueueTree& queues) {
  RuleResult path = by_rules(applicant, partition, queues);
  return !path && applicant.forced ? std::string(kRecoveryQueue) : path;
}

}  // namespace alicorn::engine
