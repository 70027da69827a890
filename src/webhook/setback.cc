#include "webhook/setback.h"

#include <fmt/core.h>

#include "kube/status.h"

namespace alicorn::webhook {
namespace {

Setback::Kind kind_of(std::string_view verb, const kube::Response& response) {
  // An update follows a read, so the object was deleted in between.
  if (response.status == kube::status::kNotFound && verb == "update") return Setback::Kind::Raced;
  if (response.status == kube::status::kConflict) return Setback::Kind::Raced;
  const bool passing = response.status == kube::status::kTooManyRequests || response.status == kube::status::kGone ||
                       response.server_error();
  return passing ? Setback::Kind::Passing : Setback::Kind::Lasting;
}

std::string_view remedy_for(const kube::Response& response) {
  if (response.failure != kube::Failure::None) return "Check that the API server runs, and its address and CA.";
  switch (response.status) {
    case kube::status::kUnauthorized: return "Renew the credentials, and check that they are for this cluster.";
    case kube::status::kForbidden: return "Grant that to the webhook's account.";
    case kube::status::kNotFound: return "Create it, empty, or set NAMESPACE to where it is.";
    default: return "Check the API server's health.";
  }
}

}  // namespace

Setback setback_of(std::string_view verb, const kube::Resource& resource, const kube::Response& response) {
  std::string cause = kube::describe(response);
  if (cause.ends_with('.')) cause.pop_back();
  return {.kind = kind_of(verb, response),
          .message = fmt::format("Could not {} {}: {}. {}", verb, resource.label(), cause, remedy_for(response))};
}

}  // namespace alicorn::webhook
