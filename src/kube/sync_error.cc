#include "kube/sync_error.h"

#include <fmt/core.h>

#include "kube/status.h"

namespace alicorn::kube {
namespace {

SyncError::Kind kind_of(std::string_view verb, const Response& response) {
  // An update follows a read, so the object was deleted in between.
  if (response.status == status::kNotFound && verb == "update") return SyncError::Kind::Conflict;
  if (response.status == status::kConflict) return SyncError::Kind::Conflict;
  const bool transient =
      response.status == status::kTooManyRequests || response.status == status::kGone || response.server_error();
  return transient ? SyncError::Kind::Transient : SyncError::Kind::Permanent;
}

std::string_view remedy_for(const Response& response) {
  if (response.failure != Failure::None) return "Check that the API server runs, and its address and CA.";
  switch (response.status) {
    case status::kUnauthorized: return "Renew the credentials, and check that they are for this cluster.";
    case status::kForbidden: return "Grant that to its account.";
    case status::kNotFound: return "Create it, empty, or set NAMESPACE to where it is.";
    default: return "Check the API server's health.";
  }
}

}  // namespace

SyncError sync_error_of(std::string_view verb, const Resource& resource, const Response& response) {
  std::string cause = describe(response);
  if (cause.ends_with('.')) cause.pop_back();
  return {.kind = kind_of(verb, response),
          .message = fmt::format("Could not {} {}: {}. {}", verb, resource.label(), cause, remedy_for(response)),
          .unanswered = response.failure != Failure::None};
}

}  // namespace alicorn::kube
