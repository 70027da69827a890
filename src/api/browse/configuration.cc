#include "api/browse/configuration.h"

#include <cstddef>
#include <optional>
#include <utility>

#include "api/change_plan_json.h"
#include "api/json_stream.h"
#include "api/query.h"
#include "api/review_json.h"
#include "config/review/load_file.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostPodsOfAFate = 200;

// A page of another site cannot send this type without asking first, and is not given leave.
std::optional<http::Response> refusal_unless_yaml(const http::Call& call) {
  if (lower_case(call.request.header("Content-Type")).starts_with("application/yaml")) return std::nullopt;
  return error_response(http::Status::UnsupportedMediaType, "Send the file with Content-Type: application/yaml.");
}

}  // namespace

json::object show_configuration(Question& question) {
  const Configuration& configuration = *question.view().configuration;
  return Fields()
      .always("text", configuration.queues->text)
      .always("checksum", configuration.queues->checksum)
      .always("settings", configuration.extra)
      .unless_empty("refused", question.sources().replica().refused_configuration)
      .take();
}

http::Response review_configuration(const http::Call& call) {
  if (auto refusal = refusal_unless_yaml(call)) return std::move(*refusal);
  return json_response(review_json(review_file(call.request.body)));
}

http::Response preview_configuration(const Sources& sources, const http::Call& call) {
  if (auto refusal = refusal_unless_yaml(call)) return std::move(*refusal);
  const ViewPtr view = sources.view(ViewScope::Queues);
  if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
  if (!view->synced) {
    return error_response(http::Status::Unavailable, "The scheduler is still listing the cluster. Try again shortly.");
  }

  Review review = review_file(call.request.body);
  const auto proposed = load_file(call.request.body, view->configuration->sources, view->configuration.get());
  if (!proposed) {
    review.errors = proposed.error();
    return json_response(Fields().always("review", review_json(review)).take());
  }
  std::optional<ChangePlan> plan = sources.plan(proposed->configuration);
  if (!plan && !sources.view(ViewScope::Queues)) return stopping_response();
  if (!plan) return error_response(http::Status::TooManyRequests, "Another preview is under way. Try again shortly.");
  plan->notes.insert(plan->notes.end(), proposed->warnings.begin(), proposed->warnings.end());
  return json_response(
      Fields().always("review", review_json(review)).always("plan", change_plan_json(*plan, kMostPodsOfAFate)).take());
}

}  // namespace alicorn::api::browse
