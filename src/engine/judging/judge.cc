#include "engine/judging/judge.h"

#include <algorithm>
#include <utility>

#include "engine/gangs/swap.h"
#include "engine/gangs/turn.h"
#include "engine/gangs/whole_gang.h"
#include "engine/judging/claimants.h"
#include "engine/timed.h"

namespace alicorn::engine {
namespace {

Duration preemption_delay_of(const Application& application) {
  return std::min(application.queue->properties.preemption_delay, kLongestDelay);
}

Instant when_all_may_preempt(const Application& gang, const Backlog& backlog) {
  Instant latest;
  for (const Lane& lane : backlog.lanes_of(gang)) {
    if (!lane.pod_class->placeholder) continue;
    for (const Pod* pod : lane.pods) latest = std::max(latest, Judge::preempts_from(*pod));
  }
  return latest;
}

// A larger gang that has the turn is placed over several steps.
constexpr std::int64_t kMostPlacedAtOnce = 4096;
// Each claim is looked at after every departure, and deletions cannot go faster than their window anyway.
constexpr std::size_t kMostSwapsAtOnce = 512;

// Sums alone, which spare most waiting gangs a trial.
bool has_room_in_all(const Application& application, const Queue& root) {
  Resources lacking = application.gang->total;
  lacking -= application.gang->used;
  return application.claims != 0 || (!quota_refusal(application, lacking) && fits_in_cluster(lacking, root));
}

bool is_about_fit(const Refusal& refusal) {
  return !std::holds_alternative<AwaitsGang>(refusal) && !std::holds_alternative<AwaitsTurn>(refusal) &&
         !std::holds_alternative<AwaitsVictims>(refusal) && !std::holds_alternative<NoNodeForSwap>(refusal) &&
         !std::holds_alternative<constraints::ClaimFault>(refusal);
}

Total with_reservations(const Ledger& ledger, const ResourceName& resource) {
  return ledger.taken(resource) + ledger.reserved[resource];
}

}  // namespace

Verdict Judge::verdict_on(const Lane& lane) {
  Pod& pod = lane.first_pod();
  if (!pod.spec->unsupported->empty()) return pod.claim ? Plan{GiveUpClaim{&pod}} : wait_for(Unsupported{});
  if (pod.claim) return pod.is_reserver() ? reserver_verdict(lane) : judge_claimant(pod, state_.claims(), finder_);
  if (pod.application->gang) {
    if (std::optional<Verdict> verdict = gang_verdict(lane)) return std::move(*verdict);
  }
  std::expected<Node*, Refusal> node = fit(lane, probe_);
  if (node) return Plan{Place{.pod = &pod, .node = *node}};
  return make_room(lane, {.refusal = std::move(node.error())});
}

std::optional<Wait> Judge::present_wait(const Lane& lane) {
  std::optional<Wait> wait = lane.pod_class.attached().wait;
  if (state_.standing_by()) {  // No pass has asked.
    const Pod& pod = lane.first_pod();
    const Gang* gang = pod.application->gang.get();
    const bool in_gang = gang != nullptr && !pod.is_placeholder() && (gang->holds_back_pods() || has_placeholder(pod));
    wait = Wait{.refusal = in_gang ? Refusal(AwaitsGang{}) : Refusal(NoNode{}), .preemption = Outlook::NotSearchedYet};
  }
  if (!wait || !is_about_fit(wait->refusal)) return wait;
  std::expected<Node*, Refusal> node = fit(lane, nullptr);
  if (node) return std::nullopt;
  wait->refusal = std::move(node.error());
  if (std::holds_alternative<AccountFull>(wait->refusal) || std::holds_alternative<QueueFull>(wait->refusal)) {
    // A limit that the pod alone is over matters more than one that waiting would clear.
    const auto nothing = [](const Ledger&, const ResourceName&) { return Total{0}; };
    wait->refusal =
        quota_refusal(lane.contender->application(), *lane.first_pod().size, nothing).value_or(wait->refusal);
  }
  const bool lacks_node = std::holds_alternative<NoNode>(wait->refusal);
  if (!lacks_node && (lane.first_pod().has_required_node() || !std::holds_alternative<QueueFull>(wait->refusal))) {
    wait->preemption = Outlook::NoUse;
  } else if (!lane.first_pod().trusted_daemon) {
    wait->preemption = preemptor_.obstacle(lane.first_pod(), Trial()).value_or(wait->preemption);
  }
  return wait;
}

Instant Judge::preempts_from(const Pod& pod) {
  return std::max(pod.spec->created + preemption_delay_of(*pod.application), claims_again_at(pod));
}

std::expected<Node*, Refusal> Judge::fit(const Lane& lane, Probe* probe) {
  const Shape& shape = lane.pod_class->shape;
  const Application& application = lane.contender->application();
  if (!shape->unsupported.empty()) return std::unexpected(Unsupported{});
  if (std::optional<Refusal> refusal = slot_refusal(application)) return std::unexpected(std::move(*refusal));
  if (std::optional<Refusal> refusal = quota_refusal(application, *shape->size)) {
    return std::unexpected(std::move(*refusal));
  }
  return timed(probe, Probe::Part::NodeSearch, [&] { return finder_.find(shape); });
}

// None, if the pod is to be judged as an ordinary one.
std::optional<Verdict> Judge::gang_verdict(const Lane& lane) {
  Pod& pod = lane.first_pod();
  const Application& application = *pod.application;
  const Gang& gang = *application.gang;
  if (!pod.is_placeholder()) {
    if (gang.holds_back_pods()) return wait_for(AwaitsGang{});
    if (!has_placeholder(pod)) return std::nullopt;
    return gang.leaving < kMostSwapsAtOnce ? plan_swap(pod, finder_) : wait_for(AwaitsGang{});
  }
  // Room taken before all its placeholders exist could be held for nothing: the API server may refuse the rest.
  if (gang.holding == 0 && !gang.creation.complete) return wait_for(AwaitsGang{});
  if (slot_refusal(application)) return std::nullopt;
  const Application* rival = partly_placed_rival(application, state_, backlog_, finder_);
  if (rival != nullptr) return whole_gang_verdict(lane, *rival);

  // Were it placed one by one, a gang of another queue could slip in whole and leave this one holding a part.
  if (gang.holding != 0 || gang.spec().members > kMostPlacedAtOnce) return std::nullopt;
  if (!has_room_in_all(application, state_.queues().root())) return std::nullopt;
  WholeGang trial(application, backlog_, finder_, pacer_.visits());
  return trial.place() ? std::optional<Verdict>(trial.take_plan()) : std::nullopt;
}

Verdict Judge::whole_gang_verdict(const Lane& lane, const Application& rival) {
  const Pod& pod = lane.first_pod();
  const Application& application = *pod.application;
  const bool is_neighbours = rival.namespace_name() != application.namespace_name();
  Wait wait{.refusal = AwaitsTurn{.holder = rival.id,
                                  .public_name = is_neighbours ? "a gang in " + rival.queue->path : rival.id},
            .placements_may_help = true};

  const std::optional<Outlook> obstacle = preemptor_.obstacle(pod, Trial());
  const Instant of_age = obstacle ? kNever : when_all_may_preempt(application, backlog_);
  const bool preempts = of_age <= state_.now();
  if (!preempts) wait.ask_again_at = of_age;
  wait.preemption = obstacle.value_or(Outlook::TooYoung);
  if (!preempts && !has_room_in_all(application, state_.queues().root())) {
    return std::unexpected(std::move(wait));
  }

  FailedSearch& failed = backlog_.failed_search_of(lane.pod_class);
  if (preempts && failed.why == Outlook::TooYoung) failed = {};
  Plan plan;
  const auto search = [&] {
    WholeGang trial(application, backlog_, finder_, pacer_.visits());
    std::optional<Outlook> why;
    if (!trial.place()) why = preempts ? trial.preempt(preemptor_) : wait.preemption;
    plan = trial.take_plan();
    return why;
  };
  if (pacer_.run(*application.queue, failed, wait, search)) return plan;
  return std::unexpected(std::move(wait));
}

Verdict Judge::reserver_verdict(const Lane& lane) {
  Pod& pod = lane.first_pod();
  Node& node = *pod.claim->node;
  if (!could_ever_fit(*pod.size, node)) return Plan{GiveUpClaim{&pod}};
  const constraints::Trial none;
  const auto checks = finder_.checks_for(lane.pod_class->shape, none);
  if (!checks || checks->refusal(node.id)) return Plan{GiveUpClaim{&pod}};

  if (pod.is_placeholder() && partly_placed_rival(*pod.application, state_, backlog_, finder_))
    return Plan{GiveUpClaim{&pod}};

  Wait wait;
  if (std::optional<Refusal> refusal = quota_refusal(*pod.application, *pod.size)) {
    wait.refusal = std::move(*refusal);
    wait.ask_again_at = pod.claim->made + kLongestIdleReservation;
    if (wait.ask_again_at <= state_.now()) return Plan{GiveUpClaim{&pod}};
    return make_room(lane, std::move(wait));
  }
  const Shape& shape = lane.pod_class->shape;
  if (pod.size->fits_in(node.free) && finder_.has_company(shape, node)) return Plan{Place{.pod = &pod, .node = &node}};

  std::expected<Node*, Refusal> room = finder_.find(shape);
  if (room) return Plan{Place{.pod = &pod, .node = *room}};
  wait.refusal = std::move(room.error());
  const bool is_ordinary = !pod.is_placeholder() && !pod.has_required_node() && checks->is_filter_alone();
  const std::optional<Outlook> obstacle = is_ordinary ? preemptor_.obstacle(pod, Trial()) : std::nullopt;
  if (!obstacle) return make_room(lane, std::move(wait));
  wait.preemption = *obstacle;
  wait.only_for_room = true;
  return std::unexpected(std::move(wait));
}

Verdict Judge::make_room(const Lane& lane, Wait wait) {
  const Pod& pod = lane.first_pod();
  const bool lacks_node = std::holds_alternative<NoNode>(wait.refusal);
  if (pod.has_required_node() && !lacks_node) return std::unexpected(std::move(wait));
  if (pod.trusted_daemon) return make_room_for_trusted_daemon(lane, std::move(wait));
  std::optional<MakeClaim> claim;
  if (lacks_node || std::holds_alternative<QueueFull>(wait.refusal)) claim = preempt(lane, wait);
  if (!claim && lacks_node && !pod.claim) claim = reserve(lane, wait);
  if (claim) return Plan{std::move(*claim)};
  return std::unexpected(std::move(wait));
}

Node* Judge::usable_required_node(const Shape& shape) {
  Node* node = state_.nodes().find(shape->filter->required_node);
  return node != nullptr && finder_.admitted(shape).contains(node->id) ? node : nullptr;
}

Verdict Judge::make_room_for_trusted_daemon(const Lane& lane, Wait wait) {
  const Shape& shape = lane.pod_class->shape;
  Node* node = usable_required_node(shape);
  if (node == nullptr) return std::unexpected(std::move(wait));
  Pod* pod = first_of_age(lane, std::nullopt, wait);
  if (pod == nullptr) return std::unexpected(std::move(wait));

  Preemptor::Outcome claim =
      timed(probe_, Probe::Part::Preemption, [&] { return preemptor_.for_required_node(*node, *pod); });
  if (claim) return Plan{std::move(*claim)};
  if (!pod->claim && could_ever_fit(*pod->size, *node) && finder_.allows(shape, *node, {})) {
    return Plan{MakeClaim{.pod = pod, .node = node, .kind = ClaimKind::Reservation}};
  }
  wait.preemption = claim.error();
  return std::unexpected(std::move(wait));
}

std::optional<MakeClaim> Judge::preempt(const Lane& lane, Wait& wait) {
  const Application& application = lane.contender->application();
  Trial trial;
  const std::optional<Outlook> obstacle = preemptor_.obstacle(lane.first_pod(), trial);
  wait.preemption = obstacle.value_or(Outlook::TooYoung);
  Pod* pod = obstacle ? nullptr : first_of_age(lane, preemption_delay_of(application), wait);
  if (pod == nullptr) return std::nullopt;

  Preemptor::Outcome claim = std::unexpected(Outlook::NotEnough);
  const auto search = [&] {
    claim = timed(probe_, Probe::Part::Preemption, [&]() -> Preemptor::Outcome {
      if (!pod->has_required_node()) return preemptor_.for_guarantee(*pod, trial);
      Node* node = usable_required_node(lane.pod_class->shape);
      return node != nullptr ? preemptor_.for_required_node(*node, *pod) : std::unexpected(Outlook::NotEnough);
    });
    return claim ? std::nullopt : std::optional(claim.error());
  };
  const bool found = pacer_.run(*application.queue, backlog_.failed_search_of(lane.pod_class), wait, search);
  // The search that failed may have been for an equal pod, to which this one's node was closed.
  if (!found && pod->claim) {
    Node& node = *pod->claim->node;
    claim = pod->has_required_node() ? preemptor_.for_required_node(node, *pod)
                                     : preemptor_.for_guarantee_on(node, *pod, trial);
  }
  return claim ? std::optional(std::move(*claim)) : std::nullopt;
}

// In a full cluster every waiting pod would hold a node, and a later, more urgent one would come after them all.
std::optional<MakeClaim> Judge::reserve(const Lane& lane, Wait& wait) {
  const Shape& shape = lane.pod_class->shape;
  if (!state_.configuration()->settings.reservations || !fits_in_cluster(*shape->size, state_.queues().root()))
    return std::nullopt;
  if (quota_refusal(lane.contender->application(), *shape->size, with_reservations)) return std::nullopt;
  Pod* pod = first_of_age(lane, kReservationAge, wait);
  Node* node = pod == nullptr ? nullptr : finder_.find_to_reserve(shape);
  if (node == nullptr) return std::nullopt;
  return MakeClaim{.pod = pod, .node = node, .kind = ClaimKind::Reservation};
}

// The first pod of the lane's class that may make a claim. If none may yet, the wait ends when one does.
Pod* Judge::first_of_age(const Lane& lane, std::optional<Duration> age, Wait& wait) const {
  Instant earliest = kNever;
  for (const auto& [contender, other] : lane.pod_class.attached().lanes) {
    const bool all_are_paused = contender->application().failed_starts.claims_again_at() > state_.now();
    for (Pod* pod : other->pods) {
      const Instant from = std::max(age ? pod->spec->created + *age : Instant(), claims_again_at(*pod));
      if (from <= state_.now()) return pod;
      earliest = std::min(earliest, from);
      // The later pods are younger, and matter only if this one is held back by a failed start of its own.
      if (all_are_paused || pod->failed_starts.claims_again_at() <= state_.now()) break;
    }
  }
  wait.ask_again_at = std::min(wait.ask_again_at, earliest);
  return nullptr;
}

}  // namespace alicorn::engine
