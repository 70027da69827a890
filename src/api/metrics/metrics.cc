#include "api/metrics.h"

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "api/metrics/cluster_series.h"
#include "api/metrics/exposition.h"
#include "api/metrics/histogram.h"
#include "api/metrics/process_series.h"
#include "api/metrics/queue_series.h"
#include "api/metrics/stopwatch.h"
#include "model/report.h"
#include "model/view.h"

namespace alicorn::api {

// What no view holds.
struct Tally {
  static constexpr std::array kBindBounds = {0.005, 0.01, 0.025, 0.05, 0.1,  0.25, 0.5,
                                             1.0,   2.5,  5.0,   10.0, 30.0, 120.0};
  static constexpr std::array kPendingBounds = {1.0, 2.0, 5.0, 15.0, 60.0, 300.0, 900.0, 3600.0, 14400.0, 86400.0};

  Timings timings;
  Histogram binds{kBindBounds};
  std::map<std::string, std::map<Cause, Histogram>> waits_by_queue;
  std::map<std::tuple<std::string, std::string, int>, std::uint64_t> api_errors;  // By verb, resource and status.
  std::uint64_t loads_accepted = 0;
  std::uint64_t loads_refused = 0;
  bool configuration_refused = false;
  Role role = Role::Leader;
};

namespace {

bool removes_queue(const Record& record) {
  return record.type == RecordType::Queue && record.change == RecordChange::Remove &&
         (record.detail == RecordDetail::None || record.detail == RecordDetail::QueueDynamic);
}

void expose_tally(const Tally& tally, Exposition& out) {
  tally.timings.expose(out);
  out.histogram("alicorn_bind_duration_seconds", "From the choice of a node to the API server's word.")
      .add({}, tally.binds);

  auto& errors = out.counter("alicorn_api_errors_total", "Requests to the API server that failed.");
  for (const auto& [key, count] : tally.api_errors) {
    const auto& [verb, resource, status] = key;
    const std::string label = status == 0 ? "none" : std::to_string(status);
    errors.add({{"resource", resource}, {"status", label}, {"verb", verb}}, count);
  }

  auto& loads = out.counter("alicorn_config_loads_total", "Versions of the ConfigMaps that were read, by result.");
  loads.add({{"result", "accepted"}}, tally.loads_accepted);
  loads.add({{"result", "refused"}}, tally.loads_refused);
  out.gauge("alicorn_config_refused", "1 while the latest configuration is refused, and an older one is in force.")
      .add({}, tally.configuration_refused);

  auto& roles = out.gauge("alicorn_role", "1 for what this replica does, and 0 for the other roles.");
  for (const Role role : kRoles) roles.add({{"role", name_of(role)}}, role == tally.role);
}

void expose_past_waits(const Tally& tally, const ClusterView& view, Exposition& out) {
  auto& waits = out.histogram("alicorn_pod_pending_duration_seconds",
                              "From a pod's creation to its placement, by what blocked it last.");
  for (const QueueRow& queue : view.queues) {
    const auto found = tally.waits_by_queue.find(queue.path);
    if (found == tally.waits_by_queue.end()) continue;
    for (const auto& [cause, histogram] : found->second) {
      waits.add({{"queue", queue.path}, {"reason", name_of(cause)}}, histogram);
    }
  }
}

}  // namespace

struct Metrics::Series {
  const Instant started = std::chrono::system_clock::now();
  Stopwatch stopwatch;
  QueueSeries queues;
  std::atomic<std::uint64_t> scrapes_begun;
  std::atomic<std::uint64_t> scrapes_ended;

  // The engine's thread takes this lock, so a scrape holds it only to copy.
  std::mutex mutex;
  Tally tally;

  Tally copy_of_tally() {
    const std::lock_guard lock(mutex);
    return tally;
  }
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

Probe& Metrics::probe() { return series_->stopwatch; }

void Metrics::step_took(Duration duration) {
  series_->stopwatch.step_took(duration);
  const std::lock_guard lock(series_->mutex);
  series_->tally.timings = series_->stopwatch.timings();
}

void Metrics::add(const Report& report) {
  const std::lock_guard lock(series_->mutex);
  Tally& tally = series_->tally;
  for (const Record& record : report.records) {
    if (removes_queue(record)) tally.waits_by_queue.erase(record.object.string());
  }
  for (const auto& [queue, cause, waited] : report.placements) {
    tally.waits_by_queue[queue.string()].try_emplace(cause, Tally::kPendingBounds).first->second.observe(waited);
  }
  for (const Duration latency : report.bind_latencies) tally.binds.observe(latency);
}

void Metrics::set_role(Role role) {
  const std::lock_guard lock(series_->mutex);
  series_->tally.role = role;
}

void Metrics::configuration_loaded(bool accepted) {
  const std::lock_guard lock(series_->mutex);
  ++(accepted ? series_->tally.loads_accepted : series_->tally.loads_refused);
  series_->tally.configuration_refused = !accepted;
}

void Metrics::api_failed(std::string_view verb, std::string_view resource, int status) {
  const std::lock_guard lock(series_->mutex);
  ++series_->tally.api_errors[{std::string(verb), std::string(resource), status}];
}

std::string Metrics::text(const ClusterView* totals) const {
  Exposition out;
  const std::uint64_t served = series_->scrapes_ended;
  out.counter("promhttp_metric_handler_requests_total", "Scrapes that were answered.").add({{"code", "200"}}, served);
  out.gauge("promhttp_metric_handler_requests_in_flight", "Scrapes under way.")
      .add({}, ++series_->scrapes_begun - served);
  expose_process(series_->started, out);

  const Tally tally = series_->copy_of_tally();
  expose_tally(tally, out);
  out.gauge("alicorn_synced", "1 once the cluster has been read, and pods are being scheduled.")
      .add({}, totals != nullptr && totals->synced && tally.role == Role::Leader);
  // A sum over the replicas must count the cluster once.
  if (totals != nullptr && (tally.role == Role::Leader || tally.role == Role::Shadow)) {
    expose_cluster(*totals, out);
    series_->queues.expose(*totals, out);
    expose_past_waits(tally, *totals, out);
  }
  ++series_->scrapes_ended;
  return std::move(out).text();
}

}  // namespace alicorn::api
