#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "config/principal.h"
#include "config/review/warnings.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

void warn_of_skipped_names(const std::string& list, const Principal& principal, int line, Problems& warnings) {
  for (const std::string& name : std::vector<std::string>(absl::StrSplit(list, ',', absl::SkipEmpty()))) {
    if (principal.is_name(name)) continue;
    warnings.add(line, fmt::format("{} is not a valid {} name, so the ACL skips it.", in_quotes(name), principal.noun),
                 std::string(name == kEveryone ? "To admit everybody, write '*' alone." : principal.name_fix));
  }
}

void warn_of_acl(const WrittenText& acl, Problems& warnings) {
  if (parse_acl(acl.value).everyone || std::ranges::count(acl.value, ' ') > 1) return;  // The latter is an error.
  const std::pair<std::string, std::string> lists = absl::StrSplit(acl.value, ' ');
  const auto& [users, groups] = lists;
  if (users.ends_with(',') && !groups.empty()) {
    warnings.add(acl.line,
                 fmt::format("In the ACL {}, the space starts the list of groups, so {} is taken for a group.",
                             in_quotes(acl.value), in_quotes(groups)),
                 "Leave out the space after the comma.");
  }
  warn_of_skipped_names(users, kUsers, acl.line, warnings);
  warn_of_skipped_names(groups, kGroups, acl.line, warnings);
}

bool may_admit_somebody(const WrittenQueue& queue) {
  for (const WrittenText* text : {&queue.submit_acl, &queue.admin_acl}) {
    const Acl acl = parse_acl(text->value);
    if (acl.everyone || !acl.users.empty() || !acl.groups.empty()) return true;
  }
  return queue.incomplete;
}

bool is_closed_throughout(const WrittenQueue& queue) {
  return !may_admit_somebody(queue) && std::ranges::all_of(queue.queues, is_closed_throughout);
}

// A root without an ACL is sound as long as the queues below have their own.
void warn_of_closed_queues(const WrittenQueue& queue, const std::string& path, Problems& warnings) {
  if (is_closed_throughout(queue)) {
    warnings.add(queue.line, fmt::format("{} admits nobody: no ACL on it, above it or below it names anyone.", path),
                 "Set its submitacl, to '*' for everybody.");
  } else if (!may_admit_somebody(queue)) {
    for (const WrittenQueue& child : queue.queues) warn_of_closed_queues(child, path_below(path, child), warnings);
  }
}

}  // namespace

void warn_of_access(const WrittenQueue& root, Problems& warnings) {
  for_each_queue(root, [&](const WrittenQueue& queue, const std::string& /*path*/) {
    warn_of_acl(queue.submit_acl, warnings);
    warn_of_acl(queue.admin_acl, warnings);
  });
  warn_of_closed_queues(root, std::string(kRootQueue), warnings);
}

}  // namespace alicorn
