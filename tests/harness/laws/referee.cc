#include "harness/laws/referee.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>

#include "engine/commit/bind_window.h"
#include "harness/laws/device_laws.h"
#include "harness/laws/group_laws.h"
#include "harness/laws/naive_scheduler.h"
#include "harness/laws/rest_laws.h"
#include "harness/laws/time_laws.h"
#include "harness/laws/violation.h"
#include "harness/streams.h"

namespace alicorn::test {
namespace {

bool is_a_write(const Effect& effect) {
  return std::visit([](const auto& e) { return requires { e.id; }; }, effect);
}

std::map<std::string, std::tuple<std::uint64_t, std::size_t, bool>> nominations_in(const ClusterView& view) {
  std::map<std::string, std::tuple<std::uint64_t, std::size_t, bool>> holds;
  for (const PodRow& pod : view.pods) {
    if (pod.nomination)
      holds[pod.spec->uid] = {pod.nomination->serial, pod.nomination->quotas, pod.nomination->stalled};
  }
  return holds;
}

// A hold on quota alone leaves no record.
bool could_hold_quota(const ClusterView& view) {
  const auto has_max = [](const UsageRow& account) { return !account.max.empty(); };
  return std::ranges::any_of(view.queues, [&](const QueueRow& queue) {
    const bool is_limited = (queue.parent && !queue.quota.max.empty()) || std::ranges::any_of(queue.users, has_max) ||
                            std::ranges::any_of(queue.groups, has_max);
    return is_limited && !queue.pending.empty();
  });
}

// Nor does a gain by a stalled hold.
bool has_stalled_hold(const ClusterView& view) {
  return std::ranges::any_of(view.pods, [](const PodRow& pod) { return pod.nomination && pod.nomination->stalled; });
}

// The naive scheduler makes no nominations, and starts no gangs.
bool is_beyond_naive(const ClusterView& before, const ClusterView& after, const std::vector<Record>& records) {
  return std::ranges::count(records, RecordDetail::NodeReservation, &Record::detail) != 0 ||
         before.counters.nominations_made != after.counters.nominations_made ||
         nominations_in(before) != nominations_in(after) ||
         std::ranges::any_of(
             before.applications,
             [](const ApplicationRow& row) { return (row.gang || row.pod_group) && !row.pending.empty(); }) ||
         has_kept_room(before) || time_decides(before);
}

// Binds in their order, and then, sorted, the pods that await volumes: not each of those causes a write.
std::vector<std::string> new_placements(const ClusterView& before, const ClusterView& after, const Effects& effects) {
  const auto is_new = [&](const PodSpec& pod) {
    return std::ranges::none_of(before.pods, [&](const PodRow& row) { return row.node && row.spec->uid == pod.uid; });
  };
  std::vector<std::string> made;
  for (const Effect& effect : effects) {
    const auto* bind = std::get_if<Bind>(&effect);
    if (bind != nullptr && is_new(*bind->pod)) made.push_back(bind->pod->name + " " + bind->node);
  }
  std::set<std::string> awaiting;
  for (const PodRow& pod : after.pods) {
    if (!pod.awaited_volumes.empty() && is_new(*pod.spec)) awaiting.insert(spell_decision(after, pod));
  }
  made.insert(made.end(), awaiting.begin(), awaiting.end());
  return made;
}

}  // namespace

Referee::Step Referee::step(std::span<const Fact> facts) {
  Step step = scrutiny_ == Scrutiny::Laws
                  ? step_under_laws(facts)
                  : Step{.effects = engine_.step(facts), .records = engine_.take_report().records};
  if (scrutiny_ == Scrutiny::None) return step;
  for (const std::string& fault : engine_.audit()) throw Violation("a total is wrong", fault);
  return step;
}

void Referee::overhear(std::vector<Fact> facts) {
  std::erase_if(facts, [](const Fact& fact) { return stream_of(fact) == kAnswerStream; });
  for (const std::string& user : open_lookups_) {
    facts.emplace_back(GroupsLookedUp{.user = user, .groups = std::vector<std::string>{"ops"}});
  }
  step(facts);
}

Referee::Step Referee::step_under_laws(std::span<const Fact> facts) {
  for (const Fact& fact : facts) note(fact);
  engine_.observe(facts);
  Step step{.records = engine_.take_report().records};
  const ClusterView before = engine_.view(ViewScope::Full);
  heard_.note_first_pods(before);
  step.effects = engine_.decide();
  const std::vector<Record> decided = engine_.take_report().records;
  // Views are most of the cost of a run, and most steps decide nothing.
  const bool is_idle = decided.empty() && std::ranges::none_of(step.effects, is_a_write) && !could_hold_quota(before) &&
                       !has_stalled_hold(before);
  const std::optional<ClusterView> changed = is_idle ? std::nullopt : std::optional(engine_.view(ViewScope::Full));
  const ClusterView& after = is_idle ? before : *changed;

  for (const Effect& effect : step.effects) note(effect);
  step.records.insert(step.records.end(), decided.begin(), decided.end());
  life_cycles_.follow(step.records);
  if (!after.applications.empty() && ++steps_ % 3 == 0) {
    const std::string& id = after.applications[steps_ / 3 % after.applications.size()].id;
    require(!engine_.explain_application(id).value().summary.empty(), "an application has no explanation", id);
  }
  tenants_.expect_kept_apart(before, after, step.effects);
  if (!after.synced) {
    require(decided.empty(), "the engine decides before it has listed everything");
    return step;
  }
  expect_as_heard(after);
  writes_.expect_room_kept(after);
  if (heard_.standing_by) return step;
  if (!is_idle) expect_lawful_pass(before, after, decided, heard_);
  if (!is_idle) OracleLaws::expect_best_decision(before, after, decided, heard_);
  for (const PodRow& pod : after.pods) {
    if (pod.deletion == DeletionReason::Preempted) heard_.once_victims.insert(pod.spec->uid);
  }
  // A scheduler that has just started waits a little for the groups of the users whose pods run, and for PodGroups.
  if (!open_lookups_.empty()) return step;
  if (!heard_.has_listed_groups()) return step;
  if (!heard_.has_device_classes && !is_beyond_naive(before, after, decided))
    expect_as_naive(before, after, step.effects);
  if (writes_.binds_in_flight() < engine::BindWindow::kSize) oracle_.expect_gangs_that_fit_started(after, heard_);
  return step;
}

void Referee::note(const Fact& fact) {
  heard_.note(fact);
  writes_.note(fact, heard_);
  if (const auto* answer = std::get_if<GroupsLookedUp>(&fact)) open_lookups_.erase(answer->user);
}

void Referee::note(const Effect& effect) {
  const auto* event = std::get_if<PostEvent>(&effect);
  require(!heard_.standing_by || (!is_a_write(effect) && !is_event(effect)), "a standby writes");
  writes_.note(effect);
  if (event != nullptr && event->reason == "FailedScheduling") told_why_.insert(event->regarding.uid);
  if (const auto* lookup = std::get_if<LookUpGroups>(&effect)) {
    require(open_lookups_.insert(lookup->user).second, "a user is looked up twice at once", lookup->user);
  }
}

// The other laws read the view, so the view must be true to the facts.
void Referee::expect_as_heard(const ClusterView& view) const {
  require(std::ranges::equal(view.nodes, heard_.nodes, {}, [](const NodeRow& row) { return row.spec->name; }),
          "the engine has other nodes than it was told of");
  std::map<std::string_view, const PodRow*> rows;
  for (const PodRow& row : view.pods) {
    const auto told = heard_.pods.find(row.spec->uid);
    require(told != heard_.pods.end() && told->second->resource_version == row.spec->resource_version,
            "the engine keeps a pod as it no longer is", row.spec->name);
    rows[row.spec->uid] = &row;
  }
  for (const auto& [uid, pod] : heard_.pods) {
    if (!heard_.nodes.contains(pod->node_name)) continue;
    const PodRow* row = rows[uid];
    require(row != nullptr && row->node && view.nodes[*row->node].spec->name == pod->node_name,
            "a bound pod does not count on its node", pod->name);
  }
}

void Referee::expect_as_naive(const ClusterView& before, const ClusterView& after, const Effects& effects) const {
  if (std::ranges::all_of(before.pods, [](const PodRow& pod) { return pod.node.has_value(); })) return;
  const std::vector<std::string> made = new_placements(before, after, effects);
  // Unless the window may be full, the naive scheduler must not find one more decision either.
  const std::size_t room = made.size() + (writes_.binds_in_flight() < engine::BindWindow::kSize ? 1 : 0);
  std::vector<std::string> expected = naive_decisions(before, heard_, room);
  std::ranges::sort(std::ranges::stable_partition(expected, [](const auto& text) { return !text.contains('='); }));
  if (made == expected) return;
  throw Violation("the naive scheduler decides otherwise",
                  fmt::format("[{}], not [{}]", absl::StrJoin(expected, ", "), absl::StrJoin(made, ", ")));
}

void Referee::expect_rest(const TestCluster& cluster) {
  if (scrutiny_ != Scrutiny::Laws) return;
  engine_.forget_refusals();
  const Step again = step(std::vector<Fact>{TimeIs{cluster.now}});
  require(std::ranges::none_of(again.effects, is_a_write), "a remembered refusal hides a write");
  require(std::ranges::count(again.records, RecordType::Node, &Record::type) == 0,
          "a remembered refusal hides a decision");

  const ClusterView view = engine_.view(ViewScope::Full);
  for (const std::string& missed : naive_decisions(view, heard_, 1)) throw Violation("a pod that fits waits", missed);
  expect_devices_at_rest(view, cluster, heard_);
  expect_nothing_stuck(engine_, view, cluster, told_why_);
  if (cluster.pods().empty()) {
    expect_nothing_left_behind(view);
  } else {
    expect_same_after_restart(view, cluster);
  }
}

}  // namespace alicorn::test
