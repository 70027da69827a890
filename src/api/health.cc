#include "api/health.h"

#include "api/json_stream.h"
#include "api/query.h"

namespace alicorn::api {
namespace {

http::Response health_response(const std::vector<HealthCheck>& checks) {
  bool healthy = true;
  json::array list;
  list.reserve(checks.size());
  for (const HealthCheck& each : checks) {
    healthy = healthy && each.succeeded;
    list.emplace_back(Fields()
                          .always("Name", each.name)
                          .always("Succeeded", each.succeeded)
                          .always("Description", each.description)
                          .always("DiagnosisMessage", each.diagnosis)
                          .take());
  }
  return json_response(Fields().always("Healthy", healthy).always("HealthChecks", std::move(list)).take());
}

// A probe must not end a scheduler that is only starting.
std::vector<HealthCheck> checks_before_sync() {
  std::vector<HealthCheck> checks = check_health({}, {});
  for (HealthCheck& each : checks) each.diagnosis = "Not checked until the cluster has been listed";
  return checks;
}

}  // namespace

http::Response Health::answer(Time now) {
  const ViewPtr view = engine_.view(ViewScope::Queues);
  if (!view) return stopping_response();
  std::optional<Result> result = latest();
  if (!view->synced || !view->configuration) return health_response(result ? result->checks : checks_before_sync());

  const Duration interval = view->configuration->settings.health_check_interval;
  const auto is_due = [&] { return !result || (interval > Duration::zero() && now - result->at >= interval); };
  if (is_due()) {
    // While one caller recounts, the others get the last result, if there is one.
    const auto recount_lock = result ? std::unique_lock(recounting_, std::try_to_lock) : std::unique_lock(recounting_);
    result = latest();
    if (recount_lock && is_due()) result = recount(now);
  }
  return result ? health_response(result->checks) : stopping_response();
}

std::optional<Health::Result> Health::latest() {
  const std::scoped_lock lock(mutex_);
  return latest_;
}

std::optional<Health::Result> Health::recount(Time now) {
  // The view is requested first. After the costlier audit, the engine's request pacer would delay it.
  const ViewPtr view = engine_.view(ViewScope::Full);
  const auto audit = engine_.audit();
  if (!view || !audit) return std::nullopt;
  Result result = {.at = now, .checks = check_health(*view, *audit)};
  const std::scoped_lock lock(mutex_);
  latest_ = result;
  return result;
}

}  // namespace alicorn::api
