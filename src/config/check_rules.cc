#include <absl/strings/str_split.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "config/access.h"
#include "config/checks.h"
#include "config/input_limits.h"
#include "config/rule_syntax.h"
#include "config/spelling.h"
#include "config/static_paths.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

class FilterCheck {
 public:
  explicit FilterCheck(Problems& problems) : problems_(problems) {}

  void check(const WrittenFilter& filter) {
    static constexpr std::array<std::string_view, 2> kTypes = {"allow", "deny"};
    const auto& [type, line] = filter.type;
    if (!type.empty() && std::ranges::find(kTypes, lower_case(type)) == kTypes.end()) {
      problems_.add(line, fmt::format("{} is not a type of filter.", in_quotes(type)), suggest(type, kTypes));
    }
    // In a longer list, an empty name is skipped.
    if (filter.users.size() == 1) check_only_item(filter.users.front(), kUsers);
    if (filter.groups.size() == 1) check_only_item(filter.groups.front(), kGroups);
  }

 private:
  void check_only_item(const WrittenText& item, const SubjectType& subject_type) {
    if (is_expression(item.value)) {
      check_expression(item);
    } else if (item.value.empty()) {
      problems_.add(item.line, fmt::format("This filter's only {} name is empty.", subject_type.noun),
                    "Write a name or a regular expression, or remove the list.");
    }
  }

  void check_expression(const WrittenText& item) {
    if (expression_size_ > kMaxExpressionSize) return;
    const auto compiled = compile_expression(item.value);
    if (compiled->error_code() == RE2::ErrorPatternTooLarge) {
      expression_size_ = kMaxExpressionSize + 1;
    } else if (compiled->ok()) {
      expression_size_ += compiled->ProgramSize();
    } else {
      problems_.add(
          item.line,
          fmt::format("{} is not a regular expression: {}.", in_quotes(item.value), printable(compiled->error())),
          item.value == kEveryone ? "Leave the list out to mean everybody."
                                  : R"(Correct it, in RE2's syntax. If it is a name, write ^\QNAME\E$.)");
    }
    if (expression_size_ > kMaxExpressionSize) {
      problems_.add(item.line, "With this one, the file's regular expressions are too large.",
                    "Use fewer or simpler ones, with smaller repeat counts.");
    }
  }

  Problems& problems_;
  std::size_t expression_size_ = 0;
};

void check_fixed_value(const WrittenRule& rule, Problems& problems) {
  const auto& [value, line] = rule.value;
  const std::vector<std::string> segments = absl::StrSplit(value, '.');
  if (!std::ranges::all_of(segments, is_queue_name)) {
    problems.add(line, fmt::format("{} is not a valid queue for a fixed rule.", in_quotes(value)),
                 std::string(kQueueNameFix));
  } else if (rule.parent && is_qualified_value(value)) {
    problems.add(line, fmt::format("{} is a whole path, so this rule cannot have a parent rule.", in_quotes(value)),
                 "Remove the parent rule, or give a path that does not start at root.");
  }
}

// Returns whether the rule is valid enough to work out the queue that it names.
bool check_name_and_value(const WrittenRule& rule, Problems& problems) {
  const std::size_t known_problems = problems.count();
  const auto& [name, line] = rule.name;
  const auto kind = parse_rule_kind(name);
  if (!rule.name.is_set()) {
    if (!rule.incomplete) problems.add(rule.line, "This placement rule has no name.", suggest("", kRuleKindNames));
  } else if (lower_case(name) == "recovery") {
    problems.add(line, "The recovery rule is built in, and always comes last.", "Remove it from the list.");
  } else if (!kind) {
    problems.add(line, fmt::format("{} is not a placement rule.", in_quotes(name)), suggest(name, kRuleKindNames));
  } else if (kind == RuleKind::Fixed && !rule.value.value.empty()) {
    check_fixed_value(rule, problems);
  } else if (kind == RuleKind::Fixed && !rule.incomplete) {
    problems.add(line, "This fixed rule has no value.", "Set value to a queue, such as root.default.");
  } else if (kind == RuleKind::Tag && rule.value.value.empty() && !rule.incomplete) {
    problems.add(line, "This tag rule has no value.", "Set value to the name of a tag, such as namespace.");
  }
  return !rule.incomplete && problems.count() == known_problems;
}

}  // namespace

void check_rules(const WrittenFile& file, Problems& problems) {
  FilterCheck filters(problems);
  for (const WrittenPartition& partition : file.partitions) {
    const StaticPathCheck paths(partition.root);
    for (const WrittenRule& outermost : partition.rules) {
      bool valid = true;
      for (const WrittenRule* rule = &outermost; rule != nullptr; rule = rule->parent.get()) {
        if (!check_name_and_value(*rule, problems)) valid = false;
        filters.check(rule->filter);
      }
      if (valid) paths.check(outermost, problems);
    }
  }
}

}  // namespace alicorn
