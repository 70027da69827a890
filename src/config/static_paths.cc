#include "config/static_paths.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <vector>

#include "config/checks.h"
#include "config/rule_syntax.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

struct StaticPath {
  std::vector<std::string> segments;  // The segments below root.
  bool is_whole = true;               // No other kind of rule extends the path.
  int line = 0;                       // 0 if the chain does not start with a fixed rule.
};

StaticPath static_path_of(const WrittenRule& rule) {
  StaticPath path = rule.parent ? static_path_of(*rule.parent) : StaticPath{};
  if (parse_rule_kind(rule.name.value) != RuleKind::Fixed) path.is_whole = false;
  if (!path.is_whole) return path;
  const std::vector<std::string> segments = absl::StrSplit(lower_case(rule.value.value), '.');
  path.segments.insert(path.segments.end(), segments.begin() + (is_qualified_value(rule.value.value) ? 1 : 0),
                       segments.end());
  path.line = rule.value.line;
  return path;
}

}  // namespace

StaticPathCheck::StaticPathCheck(const WrittenQueue& root) : root_(root) { index(root); }

void StaticPathCheck::index(const WrittenQueue& queue) {
  if (queue.incomplete) unreliable_.insert(&queue);
  for (const WrittenQueue& child : queue.queues) {
    const bool is_new = children_.try_emplace({&queue, lower_case(child.name.value)}, &child).second;
    if (!is_new || !is_queue_name(child.name.value)) unreliable_.insert(&queue);
    index(child);
  }
}

void StaticPathCheck::check(const WrittenRule& rule, Problems& problems) const {
  const StaticPath wanted = static_path_of(rule);
  if (wanted.line == 0) return;
  const WrittenQueue* queue = &root_;
  std::string path(kRootQueue);
  const auto report_leaf = [&] {
    if (queue->incomplete) return;
    problems.add(wanted.line, fmt::format("This rule places applications below {}, which is a leaf.", path),
                 fmt::format("Set parent: true on that queue, on line {}, or name another.", queue->line));
  };

  for (const std::string& segment : wanted.segments) {
    if (!queue->is_parent()) {
      report_leaf();
      return;
    }
    const auto child = children_.find({queue, segment});
    if (child == children_.end()) {
      if (rule.create.value || unreliable_.contains(queue)) return;
      problems.add(wanted.line, fmt::format("This rule needs the queue {}.{}, which does not exist.", path, segment),
                   fmt::format("Add the queue, or set create: true on the rule on line {}.", rule.line));
      return;
    }
    queue = child->second;
    path = path_below(path, *queue);
  }
  if (!wanted.is_whole && !queue->is_parent()) report_leaf();
  // A queue that is a parent only by having children passes, since YuniKorn runs such files. The rule never matches.
  if (wanted.is_whole && queue->parent.value) {
    problems.add(wanted.line, fmt::format("This rule places applications in {}, which is a parent.", path),
                 "Name a leaf, or make this the parent of a rule that does.");
  }
}

}  // namespace alicorn
