#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <string>
#include <vector>

#include "config/access.h"
#include "config/acl_syntax.h"
#include "config/checks.h"
#include "config/queue_file.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

// A tab or a line break divides no lists, but YuniKorn counts it as a space here.
bool has_third_part(const std::string& acl, const std::vector<AclList>& lists) {
  if (lists.size() > 2) return true;
  const auto has_quotes = [](const AclList& list) { return std::ranges::any_of(list, &AclName::quoted); };
  const auto parts = absl::StrSplit(acl, absl::ByAnyChar(" \t\n\v\f\r"), absl::SkipEmpty());
  return std::ranges::none_of(lists, has_quotes) && std::distance(parts.begin(), parts.end()) > 2;
}

void check_acl(const WrittenText& acl, std::string_view key, std::string_view path, Problems& problems) {
  if (!has_third_part(acl.value, split_acl(acl.value))) return;
  problems.add(acl.line, fmt::format("The {} of {} has more than one space: {}.", key, path, in_quotes(acl.value)),
               "Write users, one space, then groups, with no space after a comma. Put a name that has a space or a "
               R"(comma in double quotes: 'ann,raj ops,"Data Science"'.)");
}

void check_child_names(const WrittenQueue& queue, std::string_view path, Problems& problems) {
  absl::flat_hash_map<std::string, int> lines;
  for (const WrittenQueue& child : queue.queues) {
    const WrittenText& name = child.name;
    if (!name.is_set()) {
      if (!child.incomplete) problems.add(child.line, fmt::format("A queue in {} has no name.", path), "Give it one.");
    } else if (!is_queue_name(name.value)) {
      problems.add(name.line, fmt::format("{} is not a valid name for a queue in {}.", in_quotes(name.value), path),
                   std::string(name.value.contains('.') ? "Leave out the dots: list a child under its parent's queues."
                                                        : kQueueNameFix));
    } else if (const auto [first, is_new] = lines.try_emplace(lower_case(name.value), name.line); !is_new) {
      problems.add(name.line, fmt::format("{} is already defined on line {}.", path_below(path, child), first->second),
                   "Merge the two, or rename one. Case is ignored.");
    }
  }
}

void check_application_count(const WrittenQueue& child, std::uint64_t allowed, std::string_view parent_path,
                             Problems& problems) {
  const auto& [count, line] = child.max_applications;
  const bool unbounded = count == 0 && (line != 0 || !child.incomplete);
  if (allowed == 0 || (count <= allowed && !unbounded)) return;
  problems.add(line == 0 ? child.line : line,
               fmt::format("{} allows {} applications, but its parent {} allows {}.", path_below(parent_path, child),
                           unbounded ? "any number of" : std::to_string(count), parent_path, allowed),
               fmt::format("Set maxapplications to at most {} here, or {} it on {}.", allowed,
                           unbounded ? "remove" : "raise", parent_path));
}

void check_queue(const WrittenQueue& queue, std::string_view path, Problems& problems) {
  check_acl(queue.submit_acl, "submitacl", path, problems);
  check_acl(queue.admin_acl, "adminacl", path, problems);
  check_child_names(queue, path, problems);
  for (const WrittenQueue& child : queue.queues) {
    check_application_count(child, queue.max_applications.value, path, problems);
    check_queue(child, path_below(path, child), problems);
  }
}

}  // namespace

std::string path_below(std::string_view parent_path, const WrittenQueue& child) {
  return fmt::format("{}.{}", parent_path, child.name.value.empty() ? "(unnamed)" : printable(child.name.value));
}

void check_queues(const WrittenQueue& root, Problems& problems) { check_queue(root, kRootQueue, problems); }

}  // namespace alicorn
