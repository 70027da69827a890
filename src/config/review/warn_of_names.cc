#include <absl/strings/str_replace.h>
#include <fmt/core.h>
#include <re2/re2.h>

#include <string>

#include "config/access.h"
#include "config/principal.h"
#include "config/review/warnings.h"
#include "config/spelling.h"

// Any text is a valid user or group name, so only a warning can tell of one that nobody is likely to have.
namespace alicorn {
namespace {

// As an expression, auth0|42 hits every user of that provider.
void warn_of_subject(const WrittenText& expression, const Principal& principal, Problems& warnings) {
  static const RE2 provider_and_id(R"([a-zA-Z][\w|-]*\|[0-9][0-9a-f]*)");
  if (!RE2::FullMatch(expression.value, provider_and_id)) return;
  warnings.add(expression.line,
               fmt::format("{} is a regular expression here, and hits every {} whose name holds either side of a |.",
                           in_quotes(expression.value), principal.noun),
               fmt::format("To mean this {} alone, write '^{}$'.", principal.noun,
                           absl::StrReplaceAll(expression.value, {{"|", "[|]"}})));
}

void warn_of_filter_list(const WrittenNames& list, const Principal& principal, Problems& warnings) {
  if (list.size() == 1 && is_expression(list.front().value)) {
    warn_of_subject(list.front(), principal, warnings);
    return;
  }
  for (const WrittenText& name : list) warn_of_name(name, principal, warnings);
}

void warn_of_limit_names(const WrittenQueue& queue, const Principal& principal, Problems& warnings) {
  for (const WrittenLimit& limit : queue.limits) {
    for (const WrittenText& name : limit.*principal.in_limit) {
      if (name.value != kEveryone) warn_of_name(name, principal, warnings);
    }
  }
}

}  // namespace

void warn_of_name(const WrittenText& name, const Principal& principal, Problems& warnings) {
  const auto warn = [&](std::string_view why, const char* fix) {
    warnings.add(name.line,
                 fmt::format("{} is taken for one {}'s exact name, {}.", in_quotes(name.value), principal.noun, why),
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
  for (const Principal& principal : {kUsers, kGroups}) {
    for_each_queue(partition.root, [&](const WrittenQueue& queue, const std::string& /*path*/) {
      warn_of_limit_names(queue, principal, warnings);
    });
    for (const WrittenRule& outermost : partition.rules) {
      for (const WrittenRule* rule = &outermost; rule != nullptr; rule = rule->parent.get()) {
        warn_of_filter_list(rule->filter.*principal.in_filter, principal, warnings);
      }
    }
  }
}

}  // namespace alicorn
