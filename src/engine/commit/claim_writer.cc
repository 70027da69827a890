#include "engine/commit/claim_writer.h"

#include <algorithm>

#include "base/object_key.h"

namespace alicorn::engine {
namespace {

bool lists(const std::vector<ClaimConsumer>& consumers, const std::string& uid) {
  return std::ranges::count(consumers, uid, &ClaimConsumer::uid) != 0;
}

}  // namespace

void ClaimWriter::create(const std::string& key, CreateExtendedClaim creation) {
  claims_[key].creation = std::move(creation);
}

void ClaimWriter::reserve(const std::string& key, Pod& pod) {
  claims_[key].to_reserve.insert(&pod);
  to_review_.insert(key);
}

void ClaimWriter::stop_reserving(const std::string& key, Pod& pod) {
  Claim& claim = claims_.at(key);
  claim.to_reserve.erase(&pod);
  if (claim.to_reserve.empty()) claim.refusal.clear();
  to_review_.insert(key);
}

void ClaimWriter::roll_back(const std::string& key, const Pod& pod) {
  claims_[key].to_remove.insert(pod.spec->uid);
  state_.pod_claims().set_rolling_back(key, true);
  to_review_.insert(key);
}

bool ClaimWriter::is_reserved(const std::string& key, const Pod& pod) const {
  const ResourceClaimSpec* spec = spec_of(key);
  const std::optional<Attempts>& attempts = claims_.at(key).attempts;
  if (spec == nullptr) return false;
  const bool is_ahead_of_watch = attempts && attempts->landed && attempts->version == version_of(key);
  return lists(is_ahead_of_watch ? attempts->consumers : spec->consumers, pod.spec->uid);
}

void ClaimWriter::write_ended(const WriteEnded& fact) {
  const std::string key = std::move(in_flight_.extract(fact.id).mapped());
  line_.ended(namespace_in(key));
  to_review_.insert(key);
  Claim& claim = claims_.at(key);
  claim.is_in_flight = false;
  if (fact.outcome == WriteOutcome::Landed) {
    claim.attempts->landed = true;
    claim.failures = 0;
  }
  if (fact.outcome == WriteOutcome::Landed || fact.outcome == WriteOutcome::Unclear ||
      fact.outcome == WriteOutcome::Overtaken)
    claim.attempts->may_land_until = state_.now() + kLongestWrite;
  if (fact.outcome == WriteOutcome::Refused && !claim.to_reserve.empty())
    claim.refusal = "a write was refused: " + fact.detail;
  if (fact.outcome != WriteOutcome::Landed)
    claim.not_before = state_.now() + back_off_after(claim.failures++, fact.retry_after);
}

std::vector<Pod*> ClaimWriter::review() {
  ClaimUsers::Keys keys = state_.device_sync().take_touched_claims();
  keys.merge(std::exchange(to_review_, {}));
  for (auto due = deadlines_.begin(); due != deadlines_.end() && due->first <= state_.now(); ++due)
    keys.insert(due->second);
  std::vector<Pod*> pods;
  if (state_.standing_by()) return pods;
  for (const std::string& key : keys) {
    Claim& claim = claims_[key];
    review(key, claim);
    pods.insert(pods.end(), claim.to_reserve.begin(), claim.to_reserve.end());
    const bool has_work =
        !claim.to_reserve.empty() || !claim.to_remove.empty() || claim.attempts || claim.deadline != kNever;
    if (!has_work) claims_.erase(key);
  }
  return pods;
}

void ClaimWriter::review(const std::string& key, Claim& claim) {
  forget_settled_attempts(key, claim);
  // The devices stay with the claim for as long as a write could still give them to it.
  const constraints::ResourceClaim* record = state_.rules().devices().claims.find(key);
  const bool may_be_allocated = !claim.to_reserve.empty() || (claim.attempts && claim.attempts->allocates);
  if (record != nullptr && record->assumed && !may_be_allocated) state_.device_sync().assume(key, nullptr);

  Instant deadline = roll_back_if_left_over(key, claim);
  const Write write = next_write(key, claim);
  if (write == Write::None && !claim.attempts) claim.to_remove.clear();
  state_.pod_claims().set_rolling_back(key, !claim.to_remove.empty());

  const bool is_due = write != Write::None && claim.not_before <= state_.now();
  if (write != Write::None && !is_due) deadline = std::min(deadline, claim.not_before);
  if (claim.attempts && !claim.is_in_flight && claim.attempts->may_land_until > state_.now())
    deadline = std::min(deadline, claim.attempts->may_land_until);
  deadlines_.erase({std::exchange(claim.deadline, deadline), key});
  if (deadline != kNever) deadlines_.emplace(deadline, key);

  if (std::exchange(claim.is_in_line, is_due) == is_due) return;
  if (claim.place_in_line == 0) claim.place_in_line = ++places_made_;
  is_due ? line_.push(namespace_in(key), claim.place_in_line, key)
         : line_.erase(namespace_in(key), claim.place_in_line);
}

// A write to a claim that has landed is settled only once the watch shows it. A claim that we have created may have
// come and gone unseen.
void ClaimWriter::forget_settled_attempts(const std::string& key, Claim& claim) const {
  if (!claim.attempts || claim.is_in_flight) return;
  const Attempts& attempts = *claim.attempts;
  if (attempts.version != version_of(key)) {
    claim.attempts.reset();
    claim.not_before = {};
  } else if (attempts.may_land_until <= state_.now() && (!attempts.landed || !attempts.allocates)) {
    claim.attempts.reset();
  }
}

// A restart, or the loss of a node, can leave devices with a pod that waits. It may be placed beside them again, and an
// earlier bind may still land, so they are not freed at once. Returns when they will be.
Instant ClaimWriter::roll_back_if_left_over(const std::string& key, Claim& claim) {
  const ResourceClaimSpec* spec = spec_of(key);
  const std::vector<std::string> pods =
      spec != nullptr && claim.to_remove.empty() ? pods_left_in(*spec) : std::vector<std::string>();
  claim.left_over_since = pods.empty() ? kNever : std::min(claim.left_over_since, state_.now());
  if (pods.empty()) return kNever;
  const bool may_be_bound = !spec->consumers.empty() || spec->serves_extended_resources;
  const Instant due = claim.left_over_since + (may_be_bound ? kLongestWrite : kLongestUnused);
  if (due > state_.now()) return due;
  claim.to_remove.insert(pods.begin(), pods.end());
  claim.left_over_since = kNever;
  return kNever;
}

std::vector<std::string> ClaimWriter::pods_left_in(const ResourceClaimSpec& spec) {
  const auto waits = [](const Pod* pod) { return pod != nullptr && pod->spec->ours && pod->node == nullptr; };
  const ClaimUsers::Pods& users = state_.pod_claims().users().of(spec.key);
  if (is_abandoned(spec)) return {spec.owner_uid};
  if (!spec.allocation || users.empty()) return {};
  if (spec.consumers.empty())
    return waits(*users.begin()) ? std::vector{(*users.begin())->spec->uid} : std::vector<std::string>();
  std::vector<std::string> uids;
  for (const ClaimConsumer& consumer : spec.consumers) {
    if (consumer.is_pod() && waits(state_.pods().find(consumer.uid))) uids.push_back(consumer.uid);
  }
  return uids;
}

// Whether it served the extended resources of a pod of ours, in a placement that was given up.
bool ClaimWriter::is_abandoned(const ResourceClaimSpec& spec) const {
  if (!spec.serves_extended_resources || spec.deleting || !state_.pod_claims().users().of(spec.key).empty())
    return false;
  const Pod* owner = state_.pods().find(spec.owner_uid);
  return owner != nullptr && owner->spec->ours && owner->spec->namespace_name == namespace_in(spec.key);
}

ClaimWriter::Write ClaimWriter::next_write(const std::string& key, const Claim& claim) const {
  if (claim.is_in_flight || (claim.attempts && claim.attempts->landed) || !claim.refusal.empty()) return Write::None;
  const constraints::ResourceClaim* record = state_.rules().devices().claims.find(key);
  const ResourceClaimSpec* spec = spec_of(key);
  const bool reserves = !claim.to_reserve.empty() && record != nullptr && record->allocation();
  if (spec == nullptr) return reserves && claim.creation ? Write::Create : Write::None;
  if (reserves && !spec->allocation)
    return std::ranges::count(spec->finalizers, kClaimFinalizer) == 0 ? Write::Protect : Write::SetStatus;
  if (spec->allocation && consumers_for(*spec, claim) != spec->consumers) return Write::SetStatus;
  if (claim.to_remove.empty()) return Write::None;
  if (status_for(key, claim).deallocates) return Write::SetStatus;
  return is_abandoned(*spec) && !spec->allocation ? Write::Delete : Write::None;
}

std::vector<ClaimConsumer> ClaimWriter::consumers_for(const ResourceClaimSpec& spec, const Claim& claim) {
  std::vector<ClaimConsumer> consumers = spec.consumers;
  std::erase_if(consumers, [&](const ClaimConsumer& consumer) { return claim.to_remove.contains(consumer.uid); });
  // Pods that have ended may still be listed. The rest wait until the controller manager has dropped those.
  for (const Pod* pod : claim.to_reserve) {
    if (consumers.size() < kMostConsumersOfClaim && !lists(consumers, pod->spec->uid))
      consumers.push_back({.name = pod->spec->name, .uid = pod->spec->uid});
  }
  return consumers;
}

SetClaimStatus ClaimWriter::status_for(const std::string& key, const Claim& claim) const {
  const constraints::Devices& devices = state_.rules().devices();
  const constraints::ResourceClaim& record = *devices.claims.find(key);
  SetClaimStatus status{.claim = record.spec, .consumers = consumers_for(*record.spec, claim)};
  if (record.spec->allocation) {
    status.deallocates = status.consumers.empty() && !state_.pod_claims().users().has_placed_pod(key);
    return status;
  }
  status.allocation = record.assumed;
  for (const AllocatedDevice& result :
       record.assumed ? std::span(record.assumed->devices) : std::span<const AllocatedDevice>()) {
    const constraints::DeviceClass* device_class = devices.classes.find(result.device_class);
    if (device_class != nullptr && std::ranges::count(status.classes, device_class->spec) == 0)
      status.classes.push_back(device_class->spec);
  }
  return status;
}

void ClaimWriter::send_due() {
  while (line_.can_pop(kWindow)) {
    const std::string key = line_.pop();
    Claim& claim = claims_.at(key);
    claim.is_in_line = false;
    if (const Write write = next_write(key, claim); write != Write::None) send(key, claim, write);
  }
}

void ClaimWriter::send(const std::string& key, Claim& claim, Write write) {
  const WriteId id = ids_.next();
  in_flight_[id] = key;
  line_.started(namespace_in(key));
  claim.is_in_flight = true;
  if (!claim.attempts) claim.attempts = {.version = version_of(key)};
  const auto& spec = state_.rules().devices().claims.find(key)->spec;
  claim.attempts->consumers = spec ? spec->consumers : std::vector<ClaimConsumer>();
  if (write == Write::Create) std::get<CreateExtendedClaim>(out_.emplace_back(*claim.creation)).id = id;
  if (write == Write::Protect) out_.emplace_back(ProtectClaim{.id = id, .claim = spec});
  if (write == Write::Delete) out_.emplace_back(DeleteExtendedClaim{.id = id, .claim = spec});
  if (write != Write::SetStatus) return;
  SetClaimStatus status = status_for(key, claim);
  status.id = id;
  claim.attempts->allocates |= status.allocation != nullptr;
  claim.attempts->consumers = status.consumers;
  out_.emplace_back(std::move(status));
}

const ResourceClaimSpec* ClaimWriter::spec_of(const std::string& key) const {
  const constraints::ResourceClaim* record = state_.rules().devices().claims.find(key);
  return record != nullptr ? record->spec.get() : nullptr;
}

std::string ClaimWriter::version_of(const std::string& key) const {
  const ResourceClaimSpec* spec = spec_of(key);
  return spec != nullptr ? spec->uid + "/" + spec->resource_version : "";
}

}  // namespace alicorn::engine
