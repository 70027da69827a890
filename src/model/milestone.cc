#include "model/milestone.h"

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "base/object_key.h"

namespace alicorn {
namespace {

std::pair<const char*, std::string> reason_and_note(const Milestone& milestone) {
  const std::string_view pod = milestone.pod_name.view();
  const std::string_view node = milestone.node.view();
  switch (milestone.kind) {
    case Milestone::Kind::Queued: return {"Scheduling", fmt::format("{} is queued and waiting for allocation", pod)};
    case Milestone::Kind::Assigned: return {"Scheduled", fmt::format("Successfully assigned {} to node {}", pod, node)};
    case Milestone::Kind::Bound:
      return {"PodBindSuccessful", fmt::format("Pod {} is successfully bound to node {}", pod, node)};
    case Milestone::Kind::Ended: return {"TaskCompleted", fmt::format("{} has ended", pod)};
  }
  std::unreachable();
}

}  // namespace

PostEvent event_of(const Milestone& milestone) {
  const std::string_view full_name = milestone.pod_name.view();
  auto [reason, note] = reason_and_note(milestone);
  return {.regarding = {.kind = "Pod",
                        .namespace_name = std::string(namespace_in(full_name)),
                        .name = std::string(name_in(full_name)),
                        .uid = milestone.pod_uid.string()},
          .reason = reason,
          .note = std::move(note),
          .at = milestone.at};
}

}  // namespace alicorn
