#include "engine/commit/hand_over.h"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "engine/queueing/unit.h"

namespace alicorn {

// It points to nothing of the engine that made it.
struct WaitingPlans {
  struct Held {
    std::vector<std::pair<PodSpecPtr, std::string>> nodes;  // Of each pod. Empty if only quota is held.
    engine::Hold hold;                                      // Without its queue and its size.
  };
  struct OfApplication {
    PodSpecPtr any_pod;  // Its ID may be another in the next engine.
    engine::ApplicationPast past;
  };
  struct OfPod {
    PodSpecPtr spec;
    Instant nominates_again_at;
    std::uint8_t holds_let_go = 0;
  };
  std::vector<Held> holds;  // Oldest first.
  std::vector<engine::QueuePast> queues;
  std::vector<OfApplication> applications;
  std::vector<OfPod> pods;  // Only those that have lost a nomination.
};

namespace engine {
namespace {

std::optional<std::vector<Placement>> find_placements(const WaitingPlans::Held& held, State& state) {
  std::vector<Placement> placements;
  placements.reserve(held.nodes.size());
  for (const auto& [spec, node_name] : held.nodes) {
    const auto& [pod, node] = placements.emplace_back(state.pods().find(spec->uid), state.nodes().find(node_name));
    const bool has_node = node_name.empty() || (node != nullptr && node->known());
    if (pod == nullptr || !pod->wants_node() || pod->nomination != nullptr || !has_node) return std::nullopt;
  }
  return placements;
}

bool is_whole_unit(const Unit& unit, const std::vector<Placement>& placements) {
  return placements.size() == unit.pod_count() && std::ranges::all_of(placements, [&](const Placement& placement) {
           return placement.pod->application == &unit.application() &&
                  placement.pod->is_placed_with_gang() == unit.pod().is_placed_with_gang();
         });
}

void add_past(const Application& application, WaitingPlans& plans) {
  if (application.pods.empty()) return;
  const Instant last_arrival = application.pod_group ? application.pod_group->last_arrival : Instant();
  plans.applications.push_back({(*application.pods.begin())->spec,
                                {.originator = application.originator,
                                 .submitted = application.submitted,
                                 .waiting_since = application.waiting_since,
                                 .running_since = application.running_since(),
                                 .last_member_arrival = last_arrival,
                                 .gang_nominates_again_at = application.gang_nominates_again_at,
                                 .gang_holds_let_go = application.gang_holds_let_go}});
  for (const Pod* pod : application.pods) {
    if (pod->node != nullptr || (pod->nominates_again_at == Instant() && pod->holds_let_go == 0)) continue;
    plans.pods.push_back({pod->spec, pod->nominates_again_at, pod->holds_let_go});
  }
}

void add_past(const Queue& queue, Instant now, WaitingPlans& plans) {
  if (queue.hold_pauses.empty() && queue.held_in_vain_until <= now) return;
  QueuePast& past =
      plans.queues.emplace_back(QueuePast{.path = queue.path, .held_in_vain_until = queue.held_in_vain_until});
  for (const auto& [size, until] : queue.hold_pauses) past.hold_pauses.emplace_back(size.to_map(), until);
}

}  // namespace

std::shared_ptr<const WaitingPlans> plans_of(State& state) {
  auto plans = std::make_shared<WaitingPlans>();
  for (const Nomination* nomination : state.nominations().of_kind(NominationKind::Hold)) {
    if (nomination->is_kept_room()) continue;
    WaitingPlans::Held& held = plans->holds.emplace_back(WaitingPlans::Held{.hold = nomination->hold});
    held.hold.queue = nullptr;
    held.hold.size = {};
    for (const Pod* pod : nomination->pods)
      held.nodes.emplace_back(pod->spec, pod->nominated_node != nullptr ? pod->nominated_node->name : "");
  }
  for (const Queue* queue : state.queues().all()) {
    add_past(*queue, state.now(), *plans);
    for (const Application* application : queue->applications) add_past(*application, *plans);
  }
  return plans;
}

void adopt_pasts(const WaitingPlans& plans, State& state) {
  for (const QueuePast& past : plans.queues) state.queues().restore(past);
  for (const auto& [spec, past] : plans.applications) {
    const Pod* pod = state.pods().find(spec->uid);
    if (pod != nullptr && pod->application != nullptr) state.restore(*pod->application, past);
  }
  for (const auto& [spec, nominates_again_at, holds_let_go] : plans.pods) {
    Pod* pod = state.pods().find(spec->uid);
    if (pod == nullptr) continue;
    pod->nominates_again_at = nominates_again_at;
    pod->holds_let_go = holds_let_go;
  }
}

void adopt_holds(const WaitingPlans& plans, State& state) {
  for (const WaitingPlans::Held& held : plans.holds) {
    const std::optional<std::vector<Placement>> placements = find_placements(held, state);
    if (!placements) continue;
    const Unit unit(*placements->front().pod);
    const std::size_t quotas = quotas_of(unit.application()).size();
    if (!is_whole_unit(unit, *placements) || unit.is_trusted_daemon() != held.hold.trusted_daemon) continue;
    Hold hold = held.hold;
    hold.queue = &unit.queue();
    hold.size = unit.quota_size();
    hold.quotas = placements->front().node != nullptr ? quotas : std::min(hold.quotas, quotas);
    state.nominations().make(NominationKind::Hold, *placements, {}, std::move(hold));
  }
}

}  // namespace engine
}  // namespace alicorn
