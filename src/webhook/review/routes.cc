#include "webhook/review/routes.h"

#include <string>

#include "config/spelling.h"
#include "http/router.h"
#include "http/text.h"
#include "webhook/review/envelope.h"
#include "webhook/review/reviews.h"
#include "webhook/review/workload_kinds.h"

namespace alicorn::webhook {
namespace {

Verdict review_mutation(const Admission& admission, const ClusterState& cluster) {
  if (admission.kind == "Pod") return review_pod(admission, cluster);
  if (admission.kind == "Binding") return review_binding(admission);
  return review_workload(admission, cluster);
}

Verdict verify_user(const Admission& admission, const ClusterState& cluster) {
  if (admission.kind == "Pod") return verify_pod(admission, cluster);
  if (admission.kind == "Binding") return review_binding(admission);
  if (admission.kind == kRevisionKind) return review_revision(admission, cluster);
  return verify_workload(admission, cluster);
}

http::Response answer_post(const http::Request& request, const Reviewer& review) {
  if (request.body.empty())
    return http::text_response(http::Status::BadRequest, "The body is empty. Send an AdmissionReview.");
  const std::string_view type = request.header("Content-Type");
  if (!http::equal_ignoring_case(trimmed(type.substr(0, type.find(';'))), "application/json")) {
    return http::text_response(http::Status::UnsupportedMediaType, "The Content-Type must be application/json.");
  }
  return {.headers = {{"Content-Type", "application/json"}}, .body = answer_review(request.body, review)};
}

}  // namespace

http::Handler review_routes(const std::function<std::shared_ptr<const ClusterState>()>& cluster) {
  http::Router router;
  const auto add = [&](std::string_view path, Verdict (*review)(const Admission&, const ClusterState&)) {
    const Reviewer reviewer = [review, cluster](const Admission& admission) { return review(admission, *cluster()); };
    router.add({.method = "POST", .pattern = std::string(path), .handler = [reviewer](const http::Call& call) {
                  return answer_post(call.request, reviewer);
                }});
  };
  add(kMutatePath, review_mutation);
  add(kValidatePath, review_config_map);
  add(kVerifyUserPath, verify_user);
  return router;
}

std::optional<http::Response> answer_probe(const http::Request& request) {
  const std::string_view target = request.target;
  if (target.substr(0, target.find('?')) != "/health") return std::nullopt;
  return http::text_response(http::Status::Ok, "OK");
}

}  // namespace alicorn::webhook
