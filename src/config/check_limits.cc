#include <absl/container/flat_hash_map.h>
#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>

#include "config/checks.h"
#include "config/quantity.h"
#include "config/queue_file.h"
#include "config/spelling.h"
#include "config/subject_type.h"

namespace alicorn {
namespace {

using NameLines = absl::flat_hash_map<std::string_view, int>;

NameLines check_limit_names(const WrittenQueue& queue, std::string_view path, const SubjectType& subject_type,
                            Problems& problems) {
  NameLines lines;
  for (const WrittenLimit& limit : queue.limits) {
    for (const auto& [name, line] : limit.*subject_type.in_limit) {
      const auto [first, is_new] = lines.try_emplace(name, line);
      const auto wildcard = lines.find(kEveryone);
      if (name.empty()) {
        problems.add(line, fmt::format("A limit of {} has an empty {} name.", path, subject_type.noun),
                     "Write the name, or remove the item.");
      } else if (!is_new) {
        problems.add(line,
                     fmt::format("{} already has a limit for the {} {}, on line {}.", path, subject_type.noun,
                                 in_quotes(name), first->second),
                     "Keep one of the two.");
      } else if (name != kEveryone && wildcard != lines.end()) {
        problems.add(line,
                     fmt::format("In the limits of {}, the {} {} comes after the \"*\" on line {}.", path,
                                 subject_type.noun, in_quotes(name), wildcard->second),
                     "Move \"*\" to the end.");
      }
    }
  }
  return lines;
}

void check_limit_amounts(const WrittenLimit& limit, const ResourceMap& queue_max, std::string_view owner,
                         Problems& problems) {
  const WrittenMap& written = limit.max_resources;
  const bool valid = check_quantities(written, owner, problems) && !limit.incomplete;
  const ResourceMap max = amounts_of(written);
  if (valid && !max.empty() && !has_positive_amount(max)) {
    problems.add(written.line, fmt::format("{} has only zeros in maxresources.", owner),
                 "Make one amount positive. To keep somebody out, use submitacl.");
  }
  if (valid && max.empty() && limit.max_applications.value == 0) {
    problems.add(limit.line, fmt::format("{} limits nothing.", owner), "Set maxresources, or maxapplications above 0.");
  }
  for (const auto& [resource, amount] : max) {
    const Amount* most = find_value(queue_max, resource);
    if (most == nullptr || amount <= *most) continue;
    const auto [more, less] = describe_both(resource, amount, *most);
    problems.add(find_value(written.value, resource)->line,
                 fmt::format("{} allows {}, but the queue's max is {}.", owner, more, less),
                 "Lower the limit, or raise the max.");
  }
}

void check_queue_limits(const WrittenQueue& queue, std::string_view path, Problems& problems) {
  check_limit_names(queue, path, kUsers, problems);
  const NameLines groups = check_limit_names(queue, path, kGroups, problems);
  if (groups.size() == 1 && groups.contains(kEveryone) &&
      std::ranges::none_of(queue.limits, &WrittenLimit::incomplete)) {
    problems.add(groups.at(kEveryone), fmt::format("{} limits the group \"*\", but no named group.", path),
                 "Put a named group before it, or use the queue's own max: \"*\" is one pool for all other groups.");
  }

  const std::string owner = fmt::format("A limit of {}", path);
  const ResourceMap queue_max = amounts_of(queue.resources.max);
  const auto allowed = queue.max_applications.value;
  for (const WrittenLimit& limit : queue.limits) {
    if (limit.users.empty() && limit.groups.empty() && !limit.incomplete) {
      problems.add(limit.line, fmt::format("{} applies to nobody.", owner), "List its users, or its groups.");
    }
    check_limit_amounts(limit, queue_max, owner, problems);
    if (const auto& [count, line] = limit.max_applications; allowed != 0 && count > allowed) {
      problems.add(line, fmt::format("{} allows {} applications, but the queue allows {}.", owner, count, allowed),
                   fmt::format("Set maxapplications to at most {} here, or raise it on the queue.", allowed));
    }
  }
}

void check_limits_from(const WrittenQueue& queue, std::string_view path, Problems& problems) {
  if (!queue.limits.empty()) check_queue_limits(queue, path, problems);
  for (const WrittenQueue& child : queue.queues) check_limits_from(child, path_below(path, child), problems);
}

}  // namespace

void check_limits(const WrittenQueue& root, Problems& problems) { check_limits_from(root, kRootQueue, problems); }

}  // namespace alicorn
