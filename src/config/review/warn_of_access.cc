#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "config/access.h"
#include "config/acl_syntax.h"
#include "config/review/warnings.h"
#include "config/spelling.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

// Whether the name looks like one part of a distinguished name, such as CN=ann.
bool is_part_of_dn(const AclName& name) { return !name.quoted && name.text.contains('='); }

void warn_of_acl_list(const AclList& list, const SubjectType& subject_type, int line, Problems& warnings) {
  const auto divided = std::ranges::adjacent_find(
      list, [](const AclName& a, const AclName& b) { return is_part_of_dn(a) && is_part_of_dn(b); });
  if (divided != list.end()) {
    warnings.add(line,
                 fmt::format("In an ACL a comma ends a name, so {} and {} are two {}s.", in_quotes(divided[0].text),
                             in_quotes(divided[1].text), subject_type.noun),
                 R"(Put a name that has a comma in double quotes: '"CN=ann,O=lab"'.)");
  }
  for (const auto& [name, quoted] : list) {
    if (quoted) continue;
    if (name == kEveryone) {
      warnings.add(line, R"(The ACL skips a "*" among other names.)", "To admit everybody, write '*' alone.");
    } else if (name.contains('"')) {
      warnings.add(line, fmt::format("The quotes of {} are taken for part of the name.", in_quotes(name)),
                   "Put one double quote before the whole name, and one after it.");
    } else {
      warn_of_name({.value = name, .line = line}, subject_type, warnings);
    }
  }
}

void warn_of_acl(const WrittenText& acl, Problems& warnings) {
  const std::vector<AclList> lists = split_acl(acl.value);
  if (parse_acl(acl.value).everyone || lists.size() > 2) return;  // A third list is reported as an error elsewhere.
  const AclList& users = lists[0];
  const AclList& groups = lists[1];
  if (!groups.empty() && acl.value.contains(", " + spell_acl_name(groups.front().text))) {
    warnings.add(acl.line,
                 fmt::format("In the ACL {}, the space starts the list of groups, so {} is taken for a group.",
                             in_quotes(acl.value), in_quotes(groups.front().text)),
                 "Leave out the space after the comma.");
  }
  warn_of_acl_list(users, kUsers, acl.line, warnings);
  warn_of_acl_list(groups, kGroups, acl.line, warnings);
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

// A root without an ACL is fine as long as the queues below it have their own.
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
