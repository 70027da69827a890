#include "kube/leader_election.h"

#include <absl/time/clock.h>
#include <absl/time/time.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <utility>

#include "json/document.h"
#include "json/to_value.h"
#include "kube/json_fields.h"

namespace alicorn::kube {
namespace {

constexpr Duration kRenewPeriod = std::chrono::seconds(2);
constexpr Duration kPollPeriod = std::chrono::seconds(1);
constexpr Duration kLeaseRequestDeadline = std::chrono::seconds(4);  // Short enough for a second try at a renewal.
constexpr std::string_view kAddressKey = "alicorn.rest-address.v1";
constexpr std::string_view kTlsAddressKey = "alicorn.tls-address.v1";

Resource lease_of(const LeaderElection::Candidate& candidate) {
  return {.group = "coordination.k8s.io",
          .plural = "leases",
          .namespace_name = candidate.namespace_name,
          .name = candidate.lease};
}

// Edits the Lease that the server sent, so that its resourceVersion and the fields that we do not know are kept.
std::string lease_held_by(std::string_view holder, const LeaderElection::Candidate& candidate, std::string_view old) {
  const JsonDocument before(old);
  boost::json::object lease = before.root().is_object() ? to_value(before.root()).as_object() : boost::json::object();
  lease["apiVersion"] = "coordination.k8s.io/v1";
  lease["kind"] = "Lease";
  boost::json::object& metadata = object_at(lease, "metadata");
  metadata["name"] = candidate.lease;
  object_at(metadata, "annotations")[kAddressKey] = holder.empty() ? "" : candidate.addresses.plain;
  object_at(metadata, "annotations")[kTlsAddressKey] = holder.empty() ? "" : candidate.addresses.tls;

  const std::string now = absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", absl::Now(), absl::UTCTimeZone());
  boost::json::object& spec = object_at(lease, "spec");
  if (!holder.empty() && holder != before["spec"]["holderIdentity"].text()) {
    spec["acquireTime"] = now;
    spec["leaseTransitions"] =
        old.empty() ? 0 : std::int64_t{before["spec"]["leaseTransitions"].int32().value_or(0)} + 1;
  }
  spec["holderIdentity"] = holder;
  spec["leaseDurationSeconds"] = LeaderElection::kLeaseDuration.count();
  spec["renewTime"] = now;
  return boost::json::serialize(lease);
}

}  // namespace

std::vector<Permission> LeaderElection::permissions(const Candidate& candidate) {
  Resource unnamed = lease_of(candidate);
  unnamed.name.clear();  // RBAC cannot limit a creation to one name.
  return {{"get", lease_of(candidate)}, {"update", lease_of(candidate)}, {"create", std::move(unnamed)}};
}

LeaderElection::LeaderElection(Client& client, Candidate candidate, Handlers handlers)
    : client_(client),
      candidate_(std::move(candidate)),
      handlers_(std::move(handlers)),
      next_round_(client.loop()),
      renew_deadline_(client.loop()) {}

void LeaderElection::campaign() {
  if (goal_ != Goal::Abstain) return;
  goal_ = Goal::Lead;
  start_round();
}

void LeaderElection::abstain() {
  if (goal_ != Goal::Lead) return;
  goal_ = Goal::Abstain;
  if (request_) client_.abandon(*std::exchange(request_, std::nullopt));
  next_round_.cancel();
  state_.holder.clear();
  state_.holder_addresses = {};
  lose();
}

void LeaderElection::resign(Task on_done) {
  if (goal_ != Goal::Lead) {
    on_done();
    return;
  }
  goal_ = Goal::Resign;
  on_resigned_ = std::move(on_done);
  if (!request_) end_round();
}

void LeaderElection::start_round() {
  next_round_.cancel();
  if (state_.leads) {
    write();
  } else {
    read();
  }
}

void LeaderElection::read() {
  send("GET", "", [this](const Response& response) { on_read(response); });
}

void LeaderElection::on_read(const Response& response) {
  if (!response.ok() && response.status != status::kNotFound) {
    handlers_.on_error("get", response);
    end_round();
    return;
  }
  // The holder of a Lease that has been deleted does not know it yet, so the last record still counts.
  exists_ = response.ok();
  if (exists_) note(response.body);
  const bool ours = record_.holder == candidate_.identity;
  const bool is_free = free_at() <= client_.loop().now();
  state_.holder = ours || is_free ? "" : record_.holder;
  state_.holder_addresses = state_.holder.empty() ? ReplicaAddresses() : record_.addresses;
  if (!ours || !state_.leads) lose();
  if (state_.leads || (is_free && goal_ == Goal::Lead)) {
    write();
  } else {
    end_round();
  }
}

// After a term of our own has ended, its writes may land until the Lease expires, and the next term knows nothing of
// them.
Moment LeaderElection::free_at() const {
  const bool anothers = !record_.holder.empty() && record_.holder != candidate_.identity;
  return anothers ? std::max(record_.expires, state_.expires) : state_.expires;
}

void LeaderElection::write() {
  if (goal_ == Goal::Lead && !handlers_.is_healthy()) {
    end_round();
    return;
  }
  const std::string_view holder = goal_ == Goal::Resign ? std::string_view() : candidate_.identity;
  // A renewal counts only within its term. If a late one began the next term, the writes of this term could still land.
  const Moment sent = client_.loop().now();
  const Moment counts_until = state_.leads ? state_.writes_until : sent + kRenewDeadline;
  send(exists_ ? "PUT" : "POST", lease_held_by(holder, candidate_, exists_ ? record_.json : ""),
       [this, sent, counts_until](const Response& response) { on_written(response, sent, counts_until); });
}

void LeaderElection::on_written(const Response& response, Moment sent, Moment counts_until) {
  if (response.status == status::kConflict || response.status == status::kNotFound) {
    // Somebody else has written, or else a write of ours landed and its answer was lost.
    next_round_.set(kPollPeriod / 10, [this] { read(); });
    return;
  }
  if (!response.ok()) {
    handlers_.on_error(exists_ ? "update" : "create", response);
    end_round();
    return;
  }
  exists_ = true;
  note(response.body);
  // The term counts from when the write was sent, which is before other replicas see it. A process that was frozen may
  // read the answer long after.
  if (record_.holder == candidate_.identity && client_.loop().now() < counts_until) {
    state_ = {.leads = true, .writes_until = sent + kRenewDeadline, .expires = sent + kLeaseDuration};
    renew_deadline_.set(state_.writes_until - client_.loop().now(), [this] { lose(); });
    handlers_.on_state(state_);
  } else {
    lose();
  }
  end_round();
}

void LeaderElection::note(std::string json) {
  const JsonDocument lease(json);
  const std::string_view version = lease["metadata"]["resourceVersion"].text();
  if (version == record_.version) return;
  const std::chrono::seconds duration(lease["spec"]["leaseDurationSeconds"].int32().value_or(kLeaseDuration.count()));
  record_ = {.json = std::move(json),
             .version = std::string(version),
             .holder = lease["spec"]["holderIdentity"].string(),
             .addresses = {.plain = lease["metadata"]["annotations"][kAddressKey].string(),
                           .tls = lease["metadata"]["annotations"][kTlsAddressKey].string()},
             .expires = client_.loop().now() + duration};
}

void LeaderElection::lose() {
  state_.leads = false;
  renew_deadline_.cancel();
  handlers_.on_state(state_);
}

void LeaderElection::end_round() {
  if (goal_ == Goal::Resign && !state_.leads) {
    next_round_.cancel();
    on_resigned_();
    return;
  }
  Duration pause = state_.leads ? kRenewPeriod : kPollPeriod;
  if (goal_ == Goal::Resign) pause = kPollPeriod / 10;
  const Duration until_free = free_at() - client_.loop().now();
  if (until_free > Duration::zero()) pause = std::min(pause, until_free);
  next_round_.set(pause, [this] { start_round(); });
}

void LeaderElection::send(std::string method, std::string body, std::function<void(const Response&)> on_end) {
  std::string path = lease_of(candidate_).collection_path();
  if (method != "POST") path += "/" + candidate_.lease;
  Request request = {.connection = "lease",
                     .method = std::move(method),
                     .path = std::move(path),
                     .content_type = body.empty() ? "" : "application/json",
                     .body = std::move(body),
                     .server_timeout = kLeaseRequestDeadline,
                     .deadline = kLeaseRequestDeadline};
  request_ = client_.send(std::move(request), {.on_end = [this, on_end = std::move(on_end)](const Response& response) {
                            request_.reset();
                            on_end(response);
                          }});
}

}  // namespace alicorn::kube
