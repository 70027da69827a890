#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>

#include "config/review/warnings.h"
#include "config/rule_syntax.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

constexpr auto kTags = std::to_array<std::string_view>(
    {"namespace", "namespace.parentqueue", "namespace.resourcemaxapps", "imagepullsecrets", "application.create.force",
     "yunikorn.apache.org/creationtime"});

bool has_filter_lists(const WrittenRule& rule) { return !rule.filter.users.empty() || !rule.filter.groups.empty(); }

bool denies(const WrittenRule& rule) { return lower_case(rule.filter.type.value) == "deny"; }

class RuleReviewer {
 public:
  RuleReviewer(const WrittenQueue& root, Problems& warnings) : warnings_(warnings) {
    for_each_queue(root, [&](const WrittenQueue& queue, const std::string& path) {
      queues_[lower_case(path)] = &queue;
      acls_below_root_ |= &queue != &root && (queue.submit_acl.is_set() || queue.admin_acl.is_set());
    });
  }

  void review(const std::vector<WrittenRule>& rules) {
    const WrittenRule* catch_all = nullptr;
    absl::flat_hash_map<std::string, int> unfiltered;
    for (const WrittenRule& rule : rules) {
      for (const WrittenRule* part = &rule; part != nullptr; part = part->parent.get()) review_part(*part);
      const std::string spelling = spell_chain(rule);
      if (catch_all != nullptr) {
        never(rule, fmt::format("the rule on line {} places every application", catch_all->line));
      } else if (unfiltered.contains(spelling)) {
        never(rule, fmt::format("the rule on line {} has tried the same queue", unfiltered[spelling]));
      } else if (const WrittenQueue* queue = queue_at(fixed_path(rule)); queue != nullptr && queue->is_parent()) {
        warnings_.add(rule.line, fmt::format("This rule never applies: {} is a parent.", printable(*fixed_path(rule))),
                      "Name a leaf queue.");
      } else if (always_yields(rule) && admits_all_who_could_go_elsewhere(rule)) {
        catch_all = &rule;
      }
      if (is_unfiltered(rule)) unfiltered.try_emplace(spelling, rule.line);
    }
  }

 private:
  void never(const WrittenRule& rule, const std::string& why) {
    warnings_.add(rule.line, fmt::format("This rule is never reached: {}.", why),
                  "Remove it, move it up, or give the earlier rule a filter.");
  }

  void review_part(const WrittenRule& rule) {
    const std::string tag = lower_case(rule.value.value);
    if (parse_rule_kind(rule.name.value) == RuleKind::Tag && !tag.empty() && std::ranges::count(kTags, tag) == 0) {
      const auto nearest = nearest_spelling(tag, kTags);
      warnings_.add(rule.value.line,
                    fmt::format("Nothing sets the tag {} to a queue's name, so this rule never applies.",
                                in_quotes(rule.value.value)),
                    nearest ? suggest(tag, kTags) : "Use namespace or namespace.parentqueue: labels are not tags.");
    }
    if (denies(rule) && !has_filter_lists(rule)) {
      warnings_.add(rule.filter.type.line, "This filter denies everybody, so its rule never applies.",
                    "List the users or groups to deny.");
    }
  }

  static bool is_unfiltered(const WrittenRule& rule) {
    return !rule.incomplete && !denies(rule) && !has_filter_lists(rule) &&
           (!rule.parent || is_unfiltered(*rule.parent));
  }

  static std::string spell_chain(const WrittenRule& rule) {
    return lower_case(fmt::format("{} {} {}\n", rule.name.value, rule.value.value, rule.create.value)) +
           (rule.parent ? spell_chain(*rule.parent) : "");
  }

  // The queue that a chain of fixed rules names.
  static std::optional<std::string> fixed_path(const WrittenRule& rule) {
    if (parse_rule_kind(rule.name.value) != RuleKind::Fixed) return std::nullopt;
    if (is_qualified_value(rule.value.value)) return lower_case(rule.value.value);
    const std::optional<std::string> above = rule.parent ? fixed_path(*rule.parent) : std::string(kRootQueue);
    return above ? std::optional(*above + "." + lower_case(rule.value.value)) : std::nullopt;
  }

  const WrittenQueue* queue_at(const std::optional<std::string>& path) const {
    const auto found = path ? queues_.find(*path) : queues_.end();
    return found == queues_.end() ? nullptr : found->second;
  }

  bool always_yields(const WrittenRule& rule) const {
    const std::optional<RuleKind> kind = parse_rule_kind(rule.name.value);
    const bool has_name = kind == RuleKind::Fixed || kind == RuleKind::User ||
                          (kind == RuleKind::Tag && lower_case(rule.value.value) == "namespace");
    return has_name && is_unfiltered(rule) && (rule.create.value || queue_at(fixed_path(rule)) != nullptr) &&
           (!rule.parent || always_yields(*rule.parent));
  }

  // A user whom an ACL refuses goes on to the next rule, so a later rule may still be reached.
  bool admits_all_who_could_go_elsewhere(const WrittenRule& rule) const {
    const WrittenRule* fixed = &rule;
    while (fixed != nullptr && !fixed_path(*fixed)) fixed = fixed->parent.get();
    std::string path = (fixed == nullptr ? std::string(kRootQueue) : *fixed_path(*fixed)) + ".";
    for (std::size_t dot = path.find('.'); dot != std::string::npos; dot = path.find('.', dot + 1)) {
      const WrittenQueue* queue = queue_at(path.substr(0, dot));
      if (queue == nullptr) break;
      if (parse_acl(queue->submit_acl.value).everyone || parse_acl(queue->admin_acl.value).everyone) return true;
    }
    return !acls_below_root_;
  }

  Problems& warnings_;
  absl::flat_hash_map<std::string, const WrittenQueue*> queues_;
  bool acls_below_root_ = false;
};

}  // namespace

void warn_of_rules(const WrittenPartition& partition, Problems& warnings) {
  RuleReviewer(partition.root, warnings).review(partition.rules);
}

}  // namespace alicorn
