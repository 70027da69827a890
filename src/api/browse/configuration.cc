#include "api/browse/configuration.h"

#include <fmt/core.h>

#include <cstddef>
#include <optional>
#include <utility>

#include "api/change_plan_json.h"
#include "api/json_stream.h"
#include "api/query.h"
#include "api/review_json.h"
#include "config/review/load_file.h"
#include "http/limits.h"

namespace alicorn::api::browse {
namespace {

constexpr std::size_t kMostPodsOfAFate = 200;

// A page of another site cannot send this content type without a CORS preflight, which we never grant.
std::optional<http::Response> refusal_unless_yaml(const http::Call& call) {
  if (lower_case(call.request.header("Content-Type")).starts_with("application/yaml")) return std::nullopt;
  return error_response(http::Status::UnsupportedMediaType, "Send the file with Content-Type: application/yaml.");
}

std::size_t entries_in(const QueueConfig& queue) {
  std::size_t entries = 1 + queue.user_limits.size() + queue.group_limits.size();
  for (const QueueConfig& child : queue.children) entries += entries_in(child);
  return entries;
}

}  // namespace

json::object show_configuration(BrowseRequest& request) {
  const Configuration& configuration = *request.view().configuration;
  const Replica replica = request.sources().replica();
  return Fields()
      .always("text", configuration.queues->text)
      .always("checksum", configuration.queues->checksum)
      .always("settings", configuration.extra)
      .unless_empty("refused", replica.refused_configuration)
      .unless_empty("refusedText", replica.refused_text ? *replica.refused_text : "")
      .take();
}

http::Response review_configuration(const http::Call& call) {
  if (auto refusal = refusal_unless_yaml(call)) return std::move(*refusal);
  return json_response(review_json(review_file(call.request.body)));
}

http::Response preview_configuration(const Sources& sources, http::Workers& file_reader, const http::Call& call) {
  if (auto refusal = refusal_unless_yaml(call)) return std::move(*refusal);
  const ViewPtr view = sources.view(ViewScope::Queues);
  if (auto refusal = refusal_unless_ready(view)) return std::move(*refusal);
  if (!view->synced) {
    return error_response(http::Status::Unavailable, "The scheduler is still listing the cluster. Try again shortly.");
  }

  const std::string& text = call.request.body;
  const Configuration& running = *view->configuration;
  Review review;
  bool too_large = false;
  const auto proposed = file_reader.run([&] {
    review = review_file(text);
    auto loaded = load_file(text, running.sources, &running);
    too_large =
        loaded && entries_in(loaded->configuration->queues->default_partition().root) > http::kMostPreviewedEntries;
    if (too_large) loaded->configuration.reset();  // Frees the memory before the next file is read.
    return loaded;
  });
  if (too_large) {
    return error_response(http::Status::ContentTooLarge,
                          fmt::format("The file has more than {} queues and limits, which is too many to preview "
                                      "inside the scheduler. Use alicorn plan.",
                                      http::kMostPreviewedEntries));
  }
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
