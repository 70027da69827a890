#include "engine/admission/placement.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "base/queue_path.h"
#include "config/spelling.h"
#include "model/rule_outcomes.h"

namespace alicorn::engine {
namespace {

constexpr std::ptrdiff_t kMaxQueueDepth = 64;

// How far a rule got. Each comes closer to a queue than the one before.
enum class Progress : std::uint8_t { None, NamedQueue, ReachedAcl };

// Why a rule gives no path.
struct NoPath {
  std::string why;
  bool ends_placement = false;
  Progress progress = Progress::None;
};
using RuleResult = std::expected<std::string, NoPath>;

RuleResult pass(std::string why, Progress progress = Progress::None) {
  return std::unexpected(NoPath{.why = std::move(why), .progress = progress});
}
RuleResult fail(std::string why) { return std::unexpected(NoPath{.why = std::move(why), .ends_placement = true}); }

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
  if (tag == "yunikorn.apache.org/task-groups") return pod.membership->gang ? pod.membership->gang->annotation : "";
  const std::string* value = find_value(pod.membership->tags, tag);
  return value == nullptr ? "" : *value;
}

struct QueueName {
  std::string text;
  bool qualified = false;
};

// A user's name may have any character and any length, and a queue's may not.
std::string queue_named_after(const std::string& user) {
  constexpr std::size_t kLongestSegment = 64;
  std::string name;
  for (const char c : user) {
    if (c == '.') {
      name += "_dot_";
    } else {
      name += is_queue_name({&c, 1}) ? std::string(1, c) : fmt::format("_{:02x}_", static_cast<unsigned char>(c));
    }
  }
  if (name.size() <= kLongestSegment) return name;
  const std::string hash = fmt::format("-{:016x}", std::hash<std::string>()(user));
  return name.substr(0, kLongestSegment - hash.size()) + hash;
}

QueueName name_from(const PlacementRule& rule, const Applicant& applicant) {
  const auto one_segment = [](const std::string& text) {
    return QueueName{absl::StrReplaceAll(text, {{".", "_dot_"}})};
  };
  const auto path_or_segment = [&](const std::string& text) {
    return text.starts_with("root.") ? QueueName{.text = text, .qualified = true} : one_segment(text);
  };
  switch (rule.kind) {
    case RuleKind::Provided: return path_or_segment(applicant.first_pod.membership->queue);
    case RuleKind::User: return {.text = queue_named_after(applicant.user.name)};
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
  if (!rule.filter.passes(applicant.user))
    return pass("its filter leaves out the user " + printable(applicant.user.name));
  const QueueName name = name_from(rule, applicant);
  if (name.text.empty())
    return pass(rule.kind == RuleKind::Tag ? "the application has no such tag" : "the pod names no queue");
  if (std::optional<std::string> fault = fault_in(name.text)) return fail(std::move(*fault));

  std::string path = absl::AsciiStrToLower(name.text);
  if (!name.qualified) {
    RuleResult parent = rule.parent ? evaluate(*rule.parent, applicant, queues) : std::string(kRootQueue);
    if (!parent && !parent.error().ends_placement) {
      return pass(fmt::format("its parent rule ({}) gave no queue: {}", title_of(*rule.parent), parent.error().why));
    }
    if (!parent) return parent;
    if (const Queue& queue = queues.nearest(*parent); queue.path == *parent && queue.is_leaf) {
      return fail(fmt::format("parent rule returned a leaf queue: {}", queue.path));
    }
    path = *parent + "." + path;
  }
  if (rule.create || queues.nearest(path).path == path) return path;
  return pass(path + " does not exist, and the rule may not create it", Progress::NamedQueue);
}

bool may_submit(const User& user, const Queue& target) {
  for (const Queue& queue : PathToRoot(target)) {
    if (queue.config && (queue.config->submit_acl.admits(user) || queue.config->admin_acl.admits(user))) return true;
  }
  return false;
}

// One test for a leaf that exists and for the parent of one that does not, so that neither can be draining.
RuleResult if_it_takes(std::string path, const User& user, const QueueTree& queues) {
  if (is_path_within(path, kRecoveryQueue)) return pass("no rule may lead to the recovery queue", Progress::NamedQueue);
  const Queue& queue = queues.nearest(path);
  const bool exists = queue.path == path;
  if (exists && !queue.is_leaf)
    return pass(path + " is a parent queue, and only leaves run applications", Progress::NamedQueue);
  if (!exists && queue.is_leaf)
    return pass(fmt::format("{} cannot be created below the leaf {}", path, queue.path), Progress::NamedQueue);
  if (queue.draining) return pass(queue.path + " is draining", Progress::NamedQueue);
  if (may_submit(user, queue)) return path;
  return pass(fmt::format("no ACL of {} or above admits the user {}", queue.path, printable(user.name)),
              Progress::ReachedAcl);
}

}  // namespace

std::expected<std::string, std::string> place(const Applicant& applicant, const PartitionConfig& partition,
                                              const QueueTree& queues, std::vector<RuleOutcome>& outcomes) {
  std::optional<NoPath> closest;  // The first of the rules that came closest to a queue.
  const auto conclude = [&](std::string rule, RuleResult path) {
    if (path) path = if_it_takes(*path, applicant.user, queues);
    // The fallback says little about a pod for which a rule did name a queue.
    const bool could_tell = !closest || closest->progress == Progress::None || rule != kFallbackRule;
    if (!path && could_tell && (!closest || closest->progress < path.error().progress)) closest = path.error();
    outcomes.push_back({.rule = std::move(rule), .outcome = path ? std::string(kChose) + *path : path.error().why});
    return path;
  };
  for (const PlacementRule& rule : partition.rules) {
    const RuleResult path = conclude(title_of(rule), evaluate(rule, applicant, queues));
    if (path) return *path;
    if (path.error().ends_placement) return std::unexpected(path.error().why);
  }
  std::string fallback(kDefaultQueue);
  if (conclude(std::string(kFallbackRule),
               queues.nearest(fallback).path == fallback ? fallback : pass(fallback + " does not exist")))
    return fallback;
  if (closest->progress == Progress::ReachedAcl) return std::unexpected(closest->why);
  return std::unexpected("no placement rule matched: " + closest->why);
}

}  // namespace alicorn::engine
