#include "engine/planning/planner.h"

#include <algorithm>
#include <utility>

#include "engine/planning/nominees.h"
#include "engine/planning/swap.h"
#include "engine/planning/timed.h"
#include "engine/planning/turn.h"
#include "engine/planning/whole_gang.h"

namespace alicorn::engine {
namespace {

Duration preemption_delay_of(const Application& application) {
  return std::min(application.queue->properties.preemption_delay, kLongestDelay);
}

Instant when_all_may_preempt(const Application& gang, const Backlog& backlog) {
  Instant latest;
  for (const PodSet& pod_set : backlog.pod_sets_of(gang)) {
    if (!pod_set.pod_class->placeholder) continue;
    for (const Pod* pod : pod_set.pods) latest = std::max(latest, Planner::preempts_from(*pod));
  }
  return latest;
}

// A larger gang that has the turn is placed over several steps.
constexpr std::int64_t kMostPlacedAtOnce = 4096;
// Each nomination is looked at after every departure, and deletions cannot go faster than their window anyway.
constexpr std::size_t kMostSwapsAtOnce = 512;

// Sums alone, which spare most waiting gangs a trial.
bool has_room_in_all(const Application& application, const Queue& root) {
  Resources lacking = application.gang->total;
  lacking -= application.gang->used;
  return application.nominations != 0 || (!quota_refusal(application, lacking) && fits_in_cluster(lacking, root));
}

bool is_about_fit(const Refusal& refusal) {
  return !std::holds_alternative<AwaitsGang>(refusal) && !std::holds_alternative<AwaitsTurn>(refusal) &&
         !std::holds_alternative<AwaitsVictims>(refusal) && !std::holds_alternative<NoNodeForSwap>(refusal) &&
         !std::holds_alternative<constraints::ClaimFault>(refusal);
}

Total with_reservations(const QuotaUsage& quota, const ResourceName& resource) {
  return quota.taken(resource) + quota.reserved[resource];
}

}  // namespace

Decision Planner::decide_for(const PodSet& pod_set) {
  Pod& pod = pod_set.first_pod();
  if (!pod.spec->unsupported->empty()) return pod.nomination ? Plan{EndNomination{&pod}} : wait_for(Unsupported{});
  if (pod.nomination)
    return pod.is_reserver() ? decide_for_reserver(pod_set) : decide_for_nominee(pod, state_.nominations(), index_);
  if (pod.application->gang) {
    if (std::optional<Decision> verdict = decide_for_gang(pod_set)) return std::move(*verdict);
  }
  std::expected<Node*, Refusal> node = fit(pod_set, probe_);
  if (node) return Plan{Place{.pod = &pod, .node = *node}};
  return make_room(pod_set, {.refusal = std::move(node.error())});
}

std::optional<Wait> Planner::current_wait(const PodSet& pod_set) {
  std::optional<Wait> wait = pod_set.pod_class.attached().wait;
  if (state_.standing_by()) {  // No pass has asked.
    const Pod& pod = pod_set.first_pod();
    const Gang* gang = pod.application->gang.get();
    const bool in_gang = gang != nullptr && !pod.is_placeholder() && (gang->holds_back_pods() || has_placeholder(pod));
    wait = Wait{.refusal = in_gang ? Refusal(AwaitsGang{}) : Refusal(NoNode{}),
                .preemption = PreemptionStatus::NotSearchedYet};
  }
  if (!wait || !is_about_fit(wait->refusal)) return wait;
  std::expected<Node*, Refusal> node = fit(pod_set, nullptr);
  if (node) return std::nullopt;
  wait->refusal = std::move(node.error());
  if (std::holds_alternative<AccountFull>(wait->refusal) || std::holds_alternative<QueueFull>(wait->refusal)) {
    // A limit that the pod alone is over matters more than one that waiting would clear.
    const auto nothing = [](const QuotaUsage&, const ResourceName&) { return Total{0}; };
    wait->refusal =
        quota_refusal(pod_set.owner->application(), *pod_set.first_pod().size, nothing).value_or(wait->refusal);
  }
  const bool lacks_node = std::holds_alternative<NoNode>(wait->refusal);
  if (!lacks_node && (pod_set.first_pod().has_required_node() || !std::holds_alternative<QueueFull>(wait->refusal))) {
    wait->preemption = PreemptionStatus::NoUse;
  } else if (!pod_set.first_pod().trusted_daemon) {
    wait->preemption = preemptor_.obstacle(pod_set.first_pod(), Trial()).value_or(wait->preemption);
  }
  return wait;
}

Instant Planner::preempts_from(const Pod& pod) {
  return std::max(pod.spec->created + preemption_delay_of(*pod.application), nominates_again_at(pod));
}

std::expected<Node*, Refusal> Planner::fit(const PodSet& pod_set, Probe* probe) {
  const Shape& shape = pod_set.pod_class->shape;
  const Application& application = pod_set.owner->application();
  if (!shape->unsupported.empty()) return std::unexpected(Unsupported{});
  if (std::optional<Refusal> refusal = slot_refusal(application)) return std::unexpected(std::move(*refusal));
  if (std::optional<Refusal> refusal = quota_refusal(application, *shape->size)) {
    return std::unexpected(std::move(*refusal));
  }
  return timed(probe, Probe::Part::NodeSearch, [&] { return index_.find(shape); });
}

// None, if the pod is to be judged as an ordinary one.
std::optional<Decision> Planner::decide_for_gang(const PodSet& pod_set) {
  Pod& pod = pod_set.first_pod();
  const Application& application = *pod.application;
  const Gang& gang = *application.gang;
  if (!pod.is_placeholder()) {
    if (gang.holds_back_pods()) return wait_for(AwaitsGang{});
    if (!has_placeholder(pod)) return std::nullopt;
    return gang.leaving < kMostSwapsAtOnce ? plan_swap(pod, index_) : wait_for(AwaitsGang{});
  }
  // Room taken before all its placeholders exist could be held for nothing: the API server may refuse the rest.
  if (gang.holding == 0 && !gang.creation.complete) return wait_for(AwaitsGang{});
  if (slot_refusal(application)) return std::nullopt;
  const Application* rival = partly_placed_rival(application, state_, backlog_, index_);
  if (rival != nullptr) return decide_for_whole_gang(pod_set, *rival);

  // Were it placed one by one, a gang of another queue could slip in whole and leave this one holding a part.
  if (gang.holding != 0 || gang.spec().members > kMostPlacedAtOnce) return std::nullopt;
  if (!has_room_in_all(application, state_.queues().root())) return std::nullopt;
  WholeGang trial(application, backlog_, index_, pacer_.visits());
  return trial.place() ? std::optional<Decision>(trial.take_plan()) : std::nullopt;
}

Decision Planner::decide_for_whole_gang(const PodSet& pod_set, const Application& rival) {
  const Pod& pod = pod_set.first_pod();
  const Application& application = *pod.application;
  const bool is_neighbours = rival.namespace_name() != application.namespace_name();
  Wait wait{.refusal = AwaitsTurn{.holder = rival.id,
                                  .public_name = is_neighbours ? "a gang in " + rival.queue->path : rival.id},
            .placements_may_help = true};

  const std::optional<PreemptionStatus> obstacle = preemptor_.obstacle(pod, Trial());
  const Instant of_age = obstacle ? kNever : when_all_may_preempt(application, backlog_);
  const bool preempts = of_age <= state_.now();
  if (!preempts) wait.ask_again_at = of_age;
  wait.preemption = obstacle.value_or(PreemptionStatus::TooYoung);
  if (!preempts && !has_room_in_all(application, state_.queues().root())) {
    return std::unexpected(std::move(wait));
  }

  FailedSearch& failed = backlog_.failed_search_of(pod_set.pod_class);
  if (preempts && failed.why == PreemptionStatus::TooYoung) failed = {};
  Plan plan;
  const auto search = [&] {
    WholeGang trial(application, backlog_, index_, pacer_.visits());
    std::optional<PreemptionStatus> why;
    if (!trial.place()) why = preempts ? trial.preempt(preemptor_) : wait.preemption;
    plan = trial.take_plan();
    return why;
  };
  if (pacer_.run(*application.queue, failed, wait, search)) return plan;
  return std::unexpected(std::move(wait));
}

Decision Planner::decide_for_reserver(const PodSet& pod_set) {
  Pod& pod = pod_set.first_pod();
  Node& node = *pod.nomination->node;
  if (!could_ever_fit(*pod.size, node)) return Plan{EndNomination{&pod}};
  const constraints::Trial none;
  const auto checks = index_.checks_for(pod_set.pod_class->shape, none);
  if (!checks || checks->refusal(node.id)) return Plan{EndNomination{&pod}};

  if (pod.is_placeholder() && partly_placed_rival(*pod.application, state_, backlog_, index_))
    return Plan{EndNomination{&pod}};

  Wait wait;
  if (std::optional<Refusal> refusal = quota_refusal(*pod.application, *pod.size)) {
    wait.refusal = std::move(*refusal);
    wait.ask_again_at = pod.nomination->made + kLongestIdleReservation;
    if (wait.ask_again_at <= state_.now()) return Plan{EndNomination{&pod}};
    return make_room(pod_set, std::move(wait));
  }
  const Shape& shape = pod_set.pod_class->shape;
  if (pod.size->fits_in(node.free) && index_.meets_pod_affinity(shape, node))
    return Plan{Place{.pod = &pod, .node = &node}};

  std::expected<Node*, Refusal> room = index_.find(shape);
  if (room) return Plan{Place{.pod = &pod, .node = *room}};
  wait.refusal = std::move(room.error());
  const bool is_ordinary = !pod.is_placeholder() && !pod.has_required_node() && checks->is_filter_alone();
  const std::optional<PreemptionStatus> obstacle = is_ordinary ? preemptor_.obstacle(pod, Trial()) : std::nullopt;
  if (!obstacle) return make_room(pod_set, std::move(wait));
  wait.preemption = *obstacle;
  wait.only_for_room = true;
  return std::unexpected(std::move(wait));
}

Decision Planner::make_room(const PodSet& pod_set, Wait wait) {
  const Pod& pod = pod_set.first_pod();
  const bool lacks_node = std::holds_alternative<NoNode>(wait.refusal);
  if (pod.has_required_node() && !lacks_node) return std::unexpected(std::move(wait));
  if (pod.trusted_daemon) return make_room_for_trusted_daemon(pod_set, std::move(wait));
  std::optional<Nominate> nomination;
  if (lacks_node || std::holds_alternative<QueueFull>(wait.refusal)) nomination = preempt(pod_set, wait);
  if (!nomination && lacks_node && !pod.nomination) nomination = reserve(pod_set, wait);
  if (nomination) return Plan{std::move(*nomination)};
  return std::unexpected(std::move(wait));
}

Node* Planner::usable_required_node(const Shape& shape) {
  Node* node = state_.nodes().find(shape->filter->required_node);
  return node != nullptr && index_.admitted(shape).contains(node->id) ? node : nullptr;
}

Decision Planner::make_room_for_trusted_daemon(const PodSet& pod_set, Wait wait) {
  const Shape& shape = pod_set.pod_class->shape;
  Node* node = usable_required_node(shape);
  if (node == nullptr) return std::unexpected(std::move(wait));
  Pod* pod = first_of_age(pod_set, std::nullopt, wait);
  if (pod == nullptr) return std::unexpected(std::move(wait));

  Preemptor::Outcome nomination =
      timed(probe_, Probe::Part::Preemption, [&] { return preemptor_.for_required_node(*node, *pod); });
  if (nomination) return Plan{std::move(*nomination)};
  if (!pod->nomination && could_ever_fit(*pod->size, *node) && index_.allows(shape, *node, {})) {
    return Plan{Nominate{.pod = pod, .node = node, .kind = NominationKind::Reservation}};
  }
  wait.preemption = nomination.error();
  return std::unexpected(std::move(wait));
}

std::optional<Nominate> Planner::preempt(const PodSet& pod_set, Wait& wait) {
  const Application& application = pod_set.owner->application();
  Trial trial;
  const std::optional<PreemptionStatus> obstacle = preemptor_.obstacle(pod_set.first_pod(), trial);
  wait.preemption = obstacle.value_or(PreemptionStatus::TooYoung);
  Pod* pod = obstacle ? nullptr : first_of_age(pod_set, preemption_delay_of(application), wait);
  if (pod == nullptr) return std::nullopt;

  Preemptor::Outcome nomination = std::unexpected(PreemptionStatus::NotEnough);
  const auto search = [&] {
    nomination = timed(probe_, Probe::Part::Preemption, [&]() -> Preemptor::Outcome {
      if (!pod->has_required_node()) return preemptor_.for_guarantee(*pod, trial);
      Node* node = usable_required_node(pod_set.pod_class->shape);
      return node != nullptr ? preemptor_.for_required_node(*node, *pod) : std::unexpected(PreemptionStatus::NotEnough);
    });
    return nomination ? std::nullopt : std::optional(nomination.error());
  };
  const bool found = pacer_.run(*application.queue, backlog_.failed_search_of(pod_set.pod_class), wait, search);
  // The search that failed may have been for an equal pod, to which this one's node was closed.
  if (!found && pod->nomination) {
    Node& node = *pod->nomination->node;
    nomination = pod->has_required_node() ? preemptor_.for_required_node(node, *pod)
                                          : preemptor_.for_guarantee_on(node, *pod, trial);
  }
  return nomination ? std::optional(std::move(*nomination)) : std::nullopt;
}

// In a full cluster every waiting pod would hold a node, and a later, more urgent one would come after them all.
std::optional<Nominate> Planner::reserve(const PodSet& pod_set, Wait& wait) {
  const Shape& shape = pod_set.pod_class->shape;
  if (!state_.configuration()->settings.reservations || !fits_in_cluster(*shape->size, state_.queues().root()))
    return std::nullopt;
  if (quota_refusal(pod_set.owner->application(), *shape->size, with_reservations)) return std::nullopt;
  Pod* pod = first_of_age(pod_set, kReservationAge, wait);
  Node* node = pod == nullptr ? nullptr : index_.find_to_reserve(shape);
  if (node == nullptr) return std::nullopt;
  return Nominate{.pod = pod, .node = node, .kind = NominationKind::Reservation};
}

// The first pod of the pod set's class that may make a nomination. If none may yet, the wait ends when one does.
Pod* Planner::first_of_age(const PodSet& pod_set, std::optional<Duration> age, Wait& wait) const {
  Instant earliest = kNever;
  for (const auto& [owner, other] : pod_set.pod_class.attached().pod_sets) {
    const bool all_are_paused = owner->application().failed_starts.nominates_again_at() > state_.now();
    for (Pod* pod : other->pods) {
      const Instant from = std::max(age ? pod->spec->created + *age : Instant(), nominates_again_at(*pod));
      if (from <= state_.now()) return pod;
      earliest = std::min(earliest, from);
      // The later pods are younger, and matter only if this one is held back by a failed start of its own.
      if (all_are_paused || pod->failed_starts.nominates_again_at() <= state_.now()) break;
    }
  }
  wait.ask_again_at = std::min(wait.ask_again_at, earliest);
  return nullptr;
}

}  // namespace alicorn::engine
