#include "cli/reports/pod_groups.h"

#include <fmt/core.h>

#include <cstdint>

#include "base/amounts.h"

namespace alicorn::cli {

std::string pod_group_cell(Json group) {
  const std::int64_t succeeded = group["succeeded"].integer();
  if (group["phase"].text() == "Ended") return succeeded > 0 ? fmt::format("Ended, {} succeeded", succeeded) : "Ended";
  return fmt::format("{} {}/{}", group["phase"].text(), group["placed"].integer() + succeeded,
                     group["minimum"].integer());
}

std::vector<std::string> pod_group_lines(Json group, const Style& style) {
  if (!group) return {};
  const std::int64_t succeeded = group["succeeded"].integer();
  std::vector<std::string> lines = {
      fmt::format("{} ({}) is {}: minimum {}, {} placed, {} waiting{}", group["name"].text(), group["api"].text(),
                  group["phase"].text(), group["minimum"].integer(), group["placed"].integer(),
                  group["waiting"].integer(), succeeded > 0 ? fmt::format(", {} succeeded", succeeded) : "")};
  if (group["minResources"]) lines.push_back("minResources: " + describe_quota(group["minResources"].integer_map()));
  std::vector<std::string> rooms;
  for (const Json room : group["keptRoom"].items()) {
    rooms.push_back(fmt::format("{} ({})", room["node"].text(), describe_resources(room["size"].integer_map())));
  }
  if (!rooms.empty()) lines.push_back("Room kept on " + first_few(rooms));
  if (group["keptQuota"]) lines.push_back("Quota kept: " + describe_quota(group["keptQuota"].integer_map()));
  if (group["releaseAt"]) {
    lines.push_back(fmt::format("Released whole {}, unless it has its minimum by then",
                                style.relative(instant_of(group["releaseAt"]))));
  }
  return lines;
}

std::vector<std::string> domain_lines(Json domain) {
  if (!domain) return {};
  const std::string need =
      fmt::format("one {} for {}", domain["level"].text(), counted(domain["members"].integer(), "member"));
  if (!domain["closest"]) return {need, "No node has that label"};
  const std::string lacking = describe_resources(domain["lacking"].integer_map());
  return {need,
          fmt::format("{}: {} has room for {}{}", domain["hasOtherMembers"].is_true() ? "With the others" : "Closest",
                      domain["closest"].text(), domain["membersWithRoom"].integer(),
                      lacking == "-" ? "" : ", and lacks " + lacking)};
}

}  // namespace alicorn::cli
