#include "engine/commit/volume_waits.h"

#include <fmt/core.h>

#include <algorithm>

#include "constraints/volumes/volume_binding.h"

namespace alicorn::engine {

void VolumeWaits::start(Pod& pod, std::vector<VolumeChoice> choices) {
  constraints::Storage& storage = state_.rules().storage();
  storage.promise(choices, pod.node->name);
  const Duration timeout = std::min(state_.configuration()->settings.volume_bind_timeout, kNever - state_.now());
  Wait& wait = waits_[&pod] = {.choices = std::move(choices), .deadline = state_.now() + timeout};
  for (const VolumeChoice& choice : wait.choices) {
    wait.steps.push_back({.claim_uid = storage.claims().find(choice.claim)->uid});
    by_claim_[choice.claim].push_back(&pod);
  }
  reviews_.add(pod, wait.deadline);
  if (review(wait, pod) != Progress::NeedsWrite) return;
  log_.has_place_for(pod) ? write(pod, wait) : log_.schedule(pod, state_.now());
}

void VolumeWaits::forget(Pod& pod) {
  const auto wait = waits_.extract(&pod);
  if (!wait) return;
  state_.rules().storage().withdraw(wait.mapped().choices);
  state_.requeue(Requeue::StorageChanged);
  for (const VolumeChoice& choice : wait.mapped().choices) {
    std::erase(by_claim_[choice.claim], &pod);
    if (by_claim_[choice.claim].empty()) by_claim_.erase(choice.claim);
  }
  reviews_.remove(pod, wait.mapped().deadline);
  log_.forget(pod);
}

std::vector<VolumeChoice> VolumeWaits::choices_of(const Pod& pod) const {
  const auto wait = waits_.find(&pod);
  return wait == waits_.end() ? std::vector<VolumeChoice>() : wait->second.choices;
}

void VolumeWaits::object_changes(Source source, const std::string& key) {
  const constraints::Storage& storage = state_.rules().storage();
  if (source == Source::Claims) claim_changes(key);
  if (source != Source::Volumes) return;
  if (const std::string* claim = storage.promised_to(key)) claim_changes(*claim);
  if (const VolumeSpec* volume = storage.volumes().find(key)) claim_changes(volume->claim);
}

void VolumeWaits::claim_changes(const std::string& key) {
  const auto pods = by_claim_.find(key);
  if (pods == by_claim_.end()) return;
  for (Pod* pod : pods->second) reviews_.mark(*pod);
}

void VolumeWaits::all_changed() { reviews_.mark_all(); }

void VolumeWaits::write_ended(const WriteEnded& fact) {
  Pod* pod = log_.end(fact.id);
  if (pod == nullptr) return;
  Wait& wait = waits_.at(pod);
  if (fact.outcome == WriteOutcome::Landed) {
    wait.steps[wait.writing].landed = true;
  } else if (fact.outcome == WriteOutcome::Refused) {
    wait.failure = "a write was refused: " + fact.detail;
  } else {
    log_.back_off(*pod, state_.now(), fact.retry_after);
  }
  reviews_.mark(*pod);
}

std::vector<VolumeWaits::Ended> VolumeWaits::advance() {
  std::vector<Ended> ended;
  for (Pod* pod : reviews_.take_due(state_.now())) {
    Wait& wait = waits_.at(pod);
    Outcome outcome = review(wait, *pod);
    if (outcome && outcome != Progress::Bound && wait.deadline <= state_.now()) outcome = std::unexpected("timed out");
    if (!outcome || outcome == Progress::Bound) {
      ended.push_back({.pod = pod, .failure = outcome ? std::nullopt : std::optional(outcome.error())});
      log_.forget(*pod);
    } else if (outcome == Progress::NeedsWrite && !log_.busy(*pod)) {
      log_.schedule(*pod, state_.now());
    }
  }
  while (Pod* pod = log_.take_due(state_.now())) {
    if (review(waits_.at(pod), *pod) == Progress::NeedsWrite) write(*pod, waits_.at(pod));
  }
  return ended;
}

Instant VolumeWaits::next_deadline() const { return std::min(reviews_.next_deadline(), log_.next_due()); }

VolumeWaits::Outcome VolumeWaits::progress_of(const VolumeChoice& choice, Step& step, const Node& node) const {
  const constraints::Storage& storage = state_.rules().storage();
  const auto failure = [&](std::string_view what) {
    return std::unexpected(fmt::format("the claim {} {}", choice.claim, what));
  };
  const ClaimSpec* claim = storage.claims().find(choice.claim);
  if (claim == nullptr || claim->uid != step.claim_uid || claim->deleting) return failure("was deleted");
  if (claim->bound) {
    const VolumeSpec* volume = storage.volumes().find(claim->volume);
    if (volume == nullptr) return Progress::Waiting;  // Volumes have a watch of their own, which may be behind.
    if (node.known() && constraints::can_reach(*node.spec, *volume)) return Progress::Bound;
    return failure("was bound to a volume that the node cannot reach");
  }

  if (choice.follows) return Progress::Waiting;
  const bool provisions = choice.volume.empty();
  const VolumeSpec* volume = storage.volumes().find(choice.volume);
  if (!provisions && volume == nullptr) return failure("lost its volume");
  const std::string& present = provisions ? claim->selected_node : volume->claim;
  if (present == (provisions ? node.name : choice.claim)) {
    step.shown = true;
    return Progress::Waiting;
  }
  // Our write was conditional on the version, so any other version than that one has seen it.
  const std::string& version = provisions ? claim->resource_version : volume->resource_version;
  if (!present.empty() || step.shown || (step.landed && version != step.asked_at_version)) {
    return failure(provisions ? "is no longer being provisioned for this node" : "lost its volume");
  }
  return step.landed ? Progress::Waiting : Progress::NeedsWrite;
}

VolumeWaits::Outcome VolumeWaits::review(Wait& wait, const Pod& pod) const {
  if (wait.failure) return std::unexpected(*wait.failure);
  Progress slowest = Progress::Bound;
  for (std::size_t i = 0; i < wait.choices.size(); ++i) {
    Outcome outcome = progress_of(wait.choices[i], wait.steps[i], *pod.node);
    if (!outcome) return outcome;
    if (*outcome <= slowest) continue;
    slowest = *outcome;
    if (slowest == Progress::NeedsWrite && !log_.busy(pod)) wait.writing = i;
  }
  return slowest;
}

void VolumeWaits::write(Pod& pod, Wait& wait) {
  const constraints::Storage& storage = state_.rules().storage();
  const VolumeChoice& choice = wait.choices[wait.writing];
  std::string& version = wait.steps[wait.writing].asked_at_version;
  const auto claim = storage.claims().share(choice.claim);
  if (choice.volume.empty()) {
    version = claim->resource_version;
    out_.emplace_back(SelectNode{.id = log_.start(pod), .claim = claim, .node = pod.node->name});
  } else {
    const auto volume = storage.volumes().share(choice.volume);
    version = volume->resource_version;
    out_.emplace_back(ReserveVolume{.id = log_.start(pod), .volume = volume, .claim = claim});
  }
}

}  // namespace alicorn::engine
