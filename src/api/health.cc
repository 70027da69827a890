#include "api/health.h"

#include <fmt/core.h>

#include <algorithm>

#include "api/json_stream.h"
#include "api/query.h"

namespace alicorn::api {
namespace {

json::object check_part(const HealthCheck& check) {
  return Fields()
      .always("Name", check.name)
      .always("Succeeded", check.succeeded)
      .always("Description", check.description)
      .always("DiagnosisMessage", check.diagnosis)
      .take();
}

HealthCheck outage_check(const Outage& outage) {
  return {.name = "API server",
          .description = "The scheduler is in contact with the API server",
          .succeeded = false,
          .diagnosis = fmt::format("{} The latest failure: {}", outage.summary(), outage.cause)};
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
  if (!view->synced || !view->configuration) return response_with(result);

  const Duration interval = view->configuration->settings.health_check_interval;
  const auto is_due = [&] { return !result || (interval > Duration::zero() && now - result->at >= interval); };
  if (is_due()) {
    // While one caller recounts, the others get the last result, if there is one.
    const auto recount_lock = result ? std::unique_lock(recounting_, std::try_to_lock) : std::unique_lock(recounting_);
    result = latest();
    if (recount_lock && is_due()) result = recount(now);
  }
  return result ? response_with(result) : stopping_response();
}

// An outage is never cached. Its check is listed only while it fails, so a healthy reply has YuniKorn's nine.
http::Response Health::response_with(const std::optional<Result>& result) const {
  std::vector<HealthCheck> checks = result ? result->checks : checks_before_sync();
  if (const auto outage = engine_.outage()) checks.push_back(outage_check(*outage));
  return json_response(Fields()
                           .always("Healthy", std::ranges::all_of(checks, &HealthCheck::succeeded))
                           .always("HealthChecks", each_part(checks, check_part))
                           .unless_empty("CheckedAt", result ? rfc3339(result->checked) : "")
                           .take());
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
  Result result = {.at = now, .checked = view->now, .checks = check_health(*view, *audit)};
  const std::scoped_lock lock(mutex_);
  latest_ = result;
  return result;
}

}  // namespace alicorn::api
