#include "engine/report/pod_group_waits.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/amounts.h"
#include "base/escape_controls.h"
#include "config/spelling.h"

namespace alicorn::engine {
namespace {

std::int64_t members_to_come(const PodGroup& group) {
  return group.missing() - std::ssize(group.waiting) - group.unsupported - group.backing_off;
}

std::string describe_lacking_role(const PodGroup& group) {
  for (const auto& [role, wanted] : group.spec ? group.spec->minimum_by_role : SortedMap<std::int64_t>()) {
    const auto has_role = [&](const Pod* pod) { return pod->spec->membership->pod_group->role == role; };
    const std::int64_t lacking = group.missing_in_role(role) - std::ranges::count_if(group.waiting, has_role);
    if (lacking > 0)
      return fmt::format("its gang has {} of the {} that it needs of the task {}", wanted - lacking, wanted,
                         in_quotes(role));
  }
  return "its gang is being looked at again";
}

}  // namespace

std::string describe_pod_group(const PodGroup& group) {
  if (!group.fault.empty()) return group.fault;
  if (!group.waiting_minimum.empty() || group.missing() == 0) {
    return fmt::format("it is beyond its gang's minimum of {}, which has to start first", group.minimum);
  }
  if (group.backing_off != 0) return "a member of its gang could not be bound, and will be tried again";
  if (members_to_come(group) > 0) {
    return fmt::format("its gang has {} of the {} members that it needs", group.minimum - members_to_come(group),
                       group.minimum);
  }
  if (group.unsupported != 0)
    return fmt::format("{} of its gang's members cannot be placed on any node", group.unsupported);
  return describe_lacking_role(group);
}

std::vector<std::string> remedies_for_pod_group(const PodGroup& group) {
  if (!group.fault.empty()) return {};
  if (!group.waiting_minimum.empty() || group.missing() == 0)
    return {"Explain the application, to see why its minimum waits."};
  if (group.backing_off != 0 || members_to_come(group) <= 0)
    return {"Explain the application, to see which members are at fault."};
  return {fmt::format(
              "Create {} more, or see the events of the job for why its controller does not. Gated pods do not count.",
              members_to_come(group)),
          "Lower the group's minimum."};
}

std::string describe_domain(const DomainInTheWay& domain) {
  if (domain.closest.empty()) return fmt::format("it requires one {}, and no node has that label", domain.level);
  const std::string state =
      domain.members == 1 ? "lacks " + describe_room(domain.lacking, Rounding::Up)
                          : fmt::format("has room for {} of the {} members and lacks {}", domain.members_with_room,
                                        domain.members, describe_room(domain.lacking, Rounding::Up));
  const std::string name =
      domain.is_named_by_node ? domain.closest : fmt::format("{} {}", domain.level, domain.closest);
  if (domain.has_other_members) return fmt::format("it must join its gang in {}, which {}", name, state);
  return fmt::format("it fits in no one {}: the closest, {}, {}", domain.level, domain.closest, state);
}

std::vector<std::string> remedies_for_domain(const DomainInTheWay& domain) {
  if (domain.closest.empty())
    return {fmt::format("Correct the level, or put the label {} on the nodes.", domain.level)};
  std::vector<std::string> remedies = {fmt::format("Wait for pods in {} to free {}, on nodes that suit the members.",
                                                   domain.closest, describe_room(domain.lacking, Rounding::Up)),
                                       fmt::format("Add nodes to {}.", domain.closest)};
  if (!domain.has_other_members)
    remedies.push_back(fmt::format("Require a wider level than {}, or only prefer it.", domain.level));
  return remedies;
}

}  // namespace alicorn::engine
