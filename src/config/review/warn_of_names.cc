#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <string>

#include "config/access.h"
#include "config/review/warnings.h"
#include "config/spelling.h"
#include "config/subject_type.h"

// Any text is a valid user or group name, so an unlikely name gets a warning and not an error.
namespace alicorn {
namespace {

// Read as a regular expression, auth0|42 matches every user of that provider.
void warn_of_provider_id(const WrittenText& expression, const SubjectType& subject_type, Problems& warnings) {
  static const RE2 provider_and_id(R"([a-zA-Z][\w|-]*\|[0-9][0-9a-f]*)");
  if (!RE2::FullMatch(expression.value, provider_and_id)) return;
  warnings.add(expression.line,
               fmt::format("{} is a regular expression here, and hits every {} whose name holds either side of a |.",
                           in_quotes(expression.value), subject_type.noun),
               fmt::format("To mean this {} alone, write '^{}$'.", subject_type.noun,
                           absl::StrReplaceAll(expression.value, {{"|", "[|]"}})));
}

void warn_of_filter_list(const WrittenNames& list, const SubjectType& subject_type, Problems& warnings) {
  if (list.size() == 1 && is_expression(list.front().value)) {
    warn_of_provider_id(list.front(), subject_type, warnings);
    return;
  }
  for (const WrittenText& name : list) warn_of_name(name, subject_type, warnings);
}

void warn_of_limit_names(const WrittenQueue& queue, const SubjectType& subject_type, Problems& warnings) {
  for (const WrittenLimit& limit : queue.limits) {
    for (const WrittenText& name : limit.*subject_type.in_limit) {
      if (name.value != kEveryone) warn_of_name(name, subject_type, warnings);
    }
  }
}

}  // namespace

void warn_of_name(const WrittenText& name, const SubjectType& subject_type, Problems& warnings) {
  const auto warn = [&](std::string_view why, const char* fix) {
    warnings.add(name.line,
                 fmt::format("{} is taken for one {}'s exact name, {}.", in_quotes(name.value), subject_type.noun, why),
                 fix);
  };
  if (trimmed(name.value) != name.value) {
    warn("with the white space around it", "Remove the white space.");
  } else if (looks_like_pattern(name.value)) {
    warn("and not for a pattern", "List each name. Only a filter's list of one item can be a regular expression.");
  } else if (name.value.contains(',') && !name.value.contains('=')) {
    warn("with its comma", "If it is several names, make each an item of the list.");
  }
}

void warn_of_names(const WrittenPartition& partition, Problems& warnings) {
  for (const SubjectType& subject_type : {kUsers, kGroups}) {
    for_each_queue(partition.root, [&](const WrittenQueue& queue, const std::string& /*path*/) {
      warn_of_limit_names(queue, subject_type, warnings);
    });
    for (const WrittenRule& outermost : partition.rules) {
      for (const WrittenRule* rule = &outermost; rule != nullptr; rule = rule->parent.get()) {
        warn_of_filter_list(rule->filter.*subject_type.in_filter, subject_type, warnings);
      }
    }
  }
}

}  // namespace alicorn
