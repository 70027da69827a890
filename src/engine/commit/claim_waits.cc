#include "engine/commit/claim_waits.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <string_view>

#include "engine/state/extended_claim.h"

namespace alicorn::engine {
namespace {

// Each placement makes a claim of its own, since the last one's may still be on its way out.
std::string extended_claim_name(const PodSpec& pod, Instant now, std::uint64_t serial) {
  constexpr std::size_t kLongestStem = 200;
  const std::string_view stem = std::string_view(pod.name).substr(0, kLongestStem);
  return fmt::format("{}-extended-resources-{:x}-{:x}", stem.substr(0, stem.find_last_not_of(".-") + 1),
                     std::chrono::floor<std::chrono::seconds>(now.time_since_epoch()).count(), serial);
}

bool has_same_devices(const DeviceAllocation& a, const DeviceAllocation& b) {
  return std::ranges::equal(a.devices, b.devices, {}, &AllocatedDevice::device, &AllocatedDevice::device);
}

}  // namespace

bool ClaimWaits::start(Pod& pod, const constraints::DeviceChoice& choice) {
  pod.had_extended_claim |= !pod.spec->devices->extended_claim.empty();
  if (!pod.constraints.devices && !pod.had_extended_claim) return false;
  Wait wait;
  for (std::size_t i = 0; std::string& key : ClaimUsers::named_by(*pod.spec)) {
    if (choice.claims[i]) state_.device_sync().assume(key, choice.claims[i]);
    const constraints::ResourceClaim& claim = *state_.rules().devices().claims.find(key);
    wait.steps.push_back({.claim = std::move(key), .uid = claim.spec->uid, .allocation = claim.allocation()});
    ++i;
  }
  if (choice.extended) add_extended_claim(pod, choice, wait);
  if (wait.steps.empty() && !pod.had_extended_claim) return false;

  for (const Step& step : wait.steps) writer_.reserve(step.claim, pod);
  wait.deadline = state_.now() + std::min(state_.configuration()->settings.volume_bind_timeout, kNever - state_.now());
  reviews_.add(pod, wait.deadline);
  waits_[&pod] = std::move(wait);
  reviews_.mark(pod);
  return true;
}

void ClaimWaits::add_extended_claim(const Pod& pod, const constraints::DeviceChoice& choice, Wait& wait) {
  ExtendedClaim claim = extended_claim_for(pod.spec->devices, *choice.extended, state_.rules().devices().classes);
  wait.extended_claim = extended_claim_name(*pod.spec, state_.now(), ++claims_made_);
  wait.mappings = std::move(claim.mappings);
  const std::string key = pod.spec->namespace_name + "/" + wait.extended_claim;
  wait.steps.push_back({.claim = key, .allocation = choice.extended});
  state_.device_sync().assume(key, choice.extended);
  state_.pod_claims().users().set_extended_claim(pod, key);
  writer_.create(key, {.pod = pod.spec, .name = wait.extended_claim, .requests = std::move(claim.requests)});
}

void ClaimWaits::forget(Pod& pod) {
  if (waits_.empty()) return;
  const auto wait = waits_.extract(&pod);
  if (!wait) return;
  for (const Step& step : wait.mapped().steps) writer_.stop_reserving(step.claim, pod);
  reviews_.remove(pod, wait.mapped().deadline);
  log_.forget(pod);
}

void ClaimWaits::roll_back(Pod& pod) {
  forget(pod);
  if (!pod.constraints.devices) return;
  for (const constraints::ClaimNeed& claim : pod.constraints.devices->claims) writer_.roll_back(claim.key, pod);
}

std::string ClaimWaits::awaited_by(const Pod& pod) const {
  const auto wait = waits_.find(&pod);
  if (wait == waits_.end() || wait->second.steps.empty()) return "";
  const std::vector<Step>& steps = wait->second.steps;
  const auto step = std::ranges::find_if(steps, [&](const Step& s) { return !writer_.is_reserved(s.claim, pod); });
  return step != steps.end() ? step->claim : steps.back().claim;
}

void ClaimWaits::pod_changed(Pod& pod) {
  if (!waits_.empty() && has(pod)) reviews_.mark(pod);
}

void ClaimWaits::write_ended(const WriteEnded& fact) {
  if (writer_.awaits(fact.id)) writer_.write_ended(fact);
  Pod* pod = log_.awaits(fact.id) ? log_.end(fact.id) : nullptr;
  if (pod == nullptr) return;
  Wait& wait = waits_.at(pod);
  if (fact.outcome == WriteOutcome::Landed) {
    wait.status_landed = true;
  } else if (fact.outcome == WriteOutcome::Refused) {
    wait.failure = "a write was refused: " + fact.detail;
  } else {
    log_.back_off(*pod, state_.now(), fact.retry_after);
  }
  reviews_.mark(*pod);
}

void ClaimWaits::review_claims() {
  for (Pod* pod : writer_.review()) reviews_.mark(*pod);
}

std::vector<ClaimWaits::Ended> ClaimWaits::advance() {
  review_claims();
  std::vector<Ended> ended;
  for (Pod* pod : reviews_.take_due(state_.now())) {
    Wait& wait = waits_.at(pod);
    Outcome outcome = review(wait, *pod);
    if (outcome && outcome != Progress::Reserved && wait.deadline <= state_.now())
      outcome = std::unexpected("timed out");
    if (!outcome || outcome == Progress::Reserved) {
      ended.push_back({.pod = pod, .failure = outcome ? std::nullopt : std::optional(outcome.error())});
    } else if (outcome == Progress::NeedsStatus && !log_.busy(*pod)) {
      log_.schedule(*pod, state_.now());
    }
  }
  return ended;
}

void ClaimWaits::send_due() {
  writer_.send_due();
  while (Pod* pod = log_.take_due(state_.now())) {
    Wait& wait = waits_.at(pod);
    if (review(wait, *pod) != Progress::NeedsStatus) continue;
    pod->had_extended_claim = true;
    out_.emplace_back(NameExtendedClaim{
        .id = log_.start(*pod), .pod = pod->spec, .claim = wait.extended_claim, .mappings = wait.mappings});
  }
}

Instant ClaimWaits::next_deadline() const {
  if (reviews_.any_marked() || writer_.has_claims_to_review()) return state_.now();
  return std::min({reviews_.next_deadline(), log_.next_due(), writer_.next_deadline()});
}

ClaimWaits::Outcome ClaimWaits::progress_of(Step& step, const Pod& pod) const {
  const auto failure = [&](std::string_view what) {
    return std::unexpected(fmt::format("the claim {} {}", step.claim, what));
  };
  if (const std::string& refusal = writer_.refusal_of(step.claim); !refusal.empty()) return std::unexpected(refusal);
  const constraints::ResourceClaim* claim = state_.rules().devices().claims.find(step.claim);
  if (claim == nullptr || !claim->allocation())
    return failure(claim != nullptr && claim->spec ? "lost its devices" : "was deleted");
  if (!claim->spec) return Progress::Waiting;
  if (step.uid.empty() && claim->spec->owner_uid == pod.spec->uid) step.uid = claim->spec->uid;
  if (claim->spec->uid != step.uid || claim->spec->deleting) return failure("was deleted");
  if (!has_same_devices(*claim->allocation(), *step.allocation)) return failure("was given other devices");
  return writer_.is_reserved(step.claim, pod) ? Progress::Reserved : Progress::Waiting;
}

// A server without the feature drops the pod's status field, and its kubelets would reject the pod. So the watch has to
// show the name.
ClaimWaits::Outcome ClaimWaits::review(Wait& wait, const Pod& pod) const {
  if (wait.failure) return std::unexpected(*wait.failure);
  bool are_reserved = true;
  for (Step& step : wait.steps) {
    Outcome outcome = progress_of(step, pod);
    if (!outcome) return outcome;
    are_reserved &= outcome == Progress::Reserved;
  }
  if (!are_reserved) return Progress::Waiting;
  if (wait.extended_claim.empty())
    return !pod.had_extended_claim || wait.status_landed ? Progress::Reserved : Progress::NeedsStatus;
  if (pod.spec->devices->extended_claim == wait.extended_claim) return Progress::Reserved;
  return wait.status_landed ? Progress::Waiting : Progress::NeedsStatus;
}

}  // namespace alicorn::engine
