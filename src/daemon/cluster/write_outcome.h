#pragma once

#include <algorithm>
#include <chrono>

#include "base/time.h"
#include "kube/backoff.h"
#include "kube/request.h"
#include "kube/status.h"
#include "model/writes.h"

// These functions classify the API server's answer to a write.
namespace alicorn::cluster {

// An admission webhook chooses the status of its denial, so that status says nothing about the server or of the object.
inline bool is_denied_by_webhook(const kube::Response& response) {
  return !response.server_error() && response.body.contains(R"("message":"admission webhook \")");
}

inline WriteOutcome outcome_of_last_copy(const kube::Response& response) {
  if (response.failure != kube::Failure::None) return response.sent ? WriteOutcome::Unclear : WriteOutcome::NotTried;
  if (response.ok()) return WriteOutcome::Landed;
  if (is_denied_by_webhook(response)) return WriteOutcome::Refused;
  switch (response.status) {
    case kube::status::kNotFound:
    case kube::status::kConflict: return WriteOutcome::Overtaken;
    case kube::status::kUnauthorized:
    case kube::status::kTooManyRequests: return WriteOutcome::NotTried;
    default: return response.server_error() ? WriteOutcome::Unclear : WriteOutcome::Refused;
  }
}

inline WriteOutcome outcome_of(const kube::Response& response) {
  return response.resent && !response.ok() ? WriteOutcome::Unclear : outcome_of_last_copy(response);
}

// Whether a resent write may have conflicted with its own first copy. If it really failed, its next try will say so.
inline bool may_have_conflicted_with_itself(const kube::Response& response) {
  return response.resent && outcome_of_last_copy(response) == WriteOutcome::Overtaken;
}

// A 409 may also come from losing a race to charge a ResourceQuota. Then nothing exists, and no watch will say so.
inline WriteOutcome outcome_of_create(const kube::Response& response) {
  const bool lost_race =
      response.status == kube::status::kConflict && !kube::already_exists(response) && !is_denied_by_webhook(response);
  return lost_race && !response.resent ? WriteOutcome::NotTried : outcome_of(response);
}

// Whether the answer should slow down all writes. A 5xx should not: one tenant's broken admission webhook gives a 5xx,
// and that must not slow down the others.
inline bool concerns_every_write(const kube::Response& response) {
  return response.failure != kube::Failure::None || outcome_of_last_copy(response) == WriteOutcome::NotTried;
}

inline Duration retry_after_of(const kube::Response& response) {
  const bool unsaid = response.status == kube::status::kTooManyRequests && response.retry_after == Duration::zero();
  return unsaid ? std::chrono::seconds(1) : std::min(response.retry_after, kube::Backoff::kLongestPause);
}

}  // namespace alicorn::cluster
