#include "harness/laws/group_laws.h"

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "harness/laws/naive_room.h"
#include "harness/laws/violation.h"

namespace alicorn::test {
namespace {

bool stays(const PodRow& pod) { return !pod.spec->deleting && pod.deletion == DeletionReason::None; }

// How one pass has changed the members of a group.
struct Members {
  std::vector<const PodRow*> stayed;
  std::vector<const PodRow*> started;
  std::size_t preempted = 0;
  std::size_t placed_before = 0;
  bool lost_borrower = false;  // That takes no member with it that borrowed nothing.
};

Members members_of(const ApplicationRow& application, const ClusterView& before, const ClusterView& after) {
  Members members;
  for (const RowIndex row : application.pods) {
    const PodRow& pod = after.pods[row];
    const auto was = std::ranges::find(before.pods, pod.spec->uid, [](const PodRow& other) { return other.spec->uid; });
    const bool was_placed = was->node && stays(*was);
    members.placed_before += was_placed ? 1 : 0;
    const bool is_preempted = pod.deletion == DeletionReason::Preempted && was->deletion != pod.deletion;
    members.preempted += is_preempted ? 1 : 0;
    members.lost_borrower |= is_preempted && pod.borrowed_until;
    if (pod.node && stays(pod)) (was->node ? members.stayed : members.started).push_back(&pod);
  }
  return members;
}

void expect_whole_or_nothing(const ApplicationRow& application, const Members& members, const Heard& heard) {
  const PodGroupRow& group = *application.pod_group;
  const auto placed = std::ssize(members.stayed) + std::ssize(members.started);
  if (members.preempted != 0 && !members.stayed.empty() && !members.lost_borrower) {
    require(placed + group.succeeded >= group.minimum, "preemption leaves a gang below its minimum", application.id);
  }
  if (members.started.empty() || members.placed_before != 0) return;
  const PodSpec& first = *members.started.front()->spec;
  const auto is_own = [&](const auto& success) { return success.second == group_key_of(first); };
  const std::int64_t to_come = first.membership->pod_group->staging == Staging::MpiWorker ? 1 : 0;
  const auto present = placed + static_cast<std::int64_t>(members.preempted);
  require(present + std::ranges::count_if(heard.succeeded, is_own) + to_come >= group.minimum,
          "a gang starts below its minimum", application.id);
  require(group.fault.empty(), "a malformed group starts", application.id);
}

// For members that all ask for the same.
void expect_one_domain(const Members& members, const ClusterView& view) {
  if (members.started.empty()) return;
  const TopologyRequest& request = members.started.front()->spec->membership->topology;
  const auto domains_of = [&](const std::vector<const PodRow*>& pods) {
    std::set<std::string> domains;
    for (const PodRow* pod : pods) {
      const TopologyRequest& own = pod->spec->membership->topology;
      const std::string* value = find_value(view.nodes[*pod->node].spec->labels, request.required.label);
      if (own == request) domains.insert(value != nullptr ? *value : "");
    }
    return domains;
  };
  if (request.required.label.empty()) return;
  const std::set<std::string> started = domains_of(members.started);
  std::set<std::string> stayed = domains_of(members.stayed);
  stayed.erase("");
  // Members that run may have been scattered by others, or by new labels.
  const bool is_together = stayed.empty() ? started.size() == 1 : std::ranges::includes(stayed, started);
  require(is_together && !started.contains(""), "a member is outside its required domain",
          members.started.front()->spec->name);
}

}  // namespace

void expect_lawful_groups(const ClusterView& before, const ClusterView& after, const Heard& heard) {
  for (const ApplicationRow& application : after.applications) {
    if (!application.pod_group) continue;
    const Members members = members_of(application, before, after);
    expect_whole_or_nothing(application, members, heard);
    expect_one_domain(members, after);
  }
}

void expect_group_at_rest(const ClusterView& view, const ApplicationRow& application) {
  const PodGroupRow& group = *application.pod_group;
  require(!group.release_at && group.kept_room.empty() && group.kept_quota.empty(),
          "a group has outlived every time-out", application.id);
  std::int64_t could_go = 0;
  std::int64_t in_minimum = 0;
  for (const RowIndex row : application.pods) {
    const PodRow& pod = view.pods[row];
    could_go += !pod.node && pod.spec->unsupported->empty() ? 1 : 0;
    in_minimum += pod.in_minimum ? 1 : 0;
  }
  const std::int64_t missing = group.minimum - group.placed - group.succeeded;
  require(!group.fault.empty() || could_go < missing || in_minimum == std::max<std::int64_t>(missing, 0),
          "a group has its members, and does not try to start", application.id);
}

bool goes_whole(const PodRow& victim, const ClusterView& view) {
  const ApplicationRow& application = view.applications[*victim.application];
  const auto is_preempted = [&](RowIndex row) { return view.pods[row].deletion == DeletionReason::Preempted; };
  const auto is_older_and_stays = [&](RowIndex row) {
    return view.pods[row].node && stays(view.pods[row]) && view.pods[row].placed_at < view.now;
  };
  return application.pod_group && std::ranges::count_if(application.pods, is_preempted) > 1 &&
         std::ranges::none_of(application.pods, is_older_and_stays);
}

bool has_kept_room(const ClusterView& view) {
  return std::ranges::any_of(view.applications, [](const ApplicationRow& row) {
    return row.pod_group && (!row.pod_group->kept_quota.empty() || !row.pod_group->kept_room.empty());
  });
}

}  // namespace alicorn::test
