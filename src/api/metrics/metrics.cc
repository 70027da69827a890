#include "api/metrics.h"

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <utility>

#include "api/metrics/cluster_series.h"
#include "api/metrics/exposition.h"
#include "api/metrics/histogram.h"
#include "api/metrics/process_series.h"
#include "api/metrics/queue_series.h"
#include "api/metrics/recorded_metrics.h"
#include "api/metrics/stopwatch.h"
#include "model/report.h"
#include "model/view.h"

namespace alicorn::api {
namespace {

bool removes_queue(const Record& record) {
  return record.type == RecordType::Queue && record.change == RecordChange::Remove &&
         (record.detail == RecordDetail::None || record.detail == RecordDetail::QueueDynamic);
}

void expose_recorded(const RecordedMetrics& recorded, Exposition& out) {
  recorded.timings.expose(out);
  out.histogram("alicorn_bind_duration_seconds", "From the choice of a node to the API server's word.")
      .add({}, recorded.binds);

  auto& errors = out.counter("alicorn_api_errors_total", "Requests to the API server that failed.");
  for (const auto& [key, count] : recorded.api_errors) {
    const auto& [verb, resource, status] = key;
    const std::string label = status == 0 ? "none" : std::to_string(status);
    errors.add({{"resource", resource}, {"status", label}, {"verb", verb}}, count);
  }

  out.gauge("alicorn_api_outage_seconds", "How long this replica has been cut off from the API server, or 0.")
      .add({}, seconds_in(recorded.outage));

  auto& loads = out.counter("alicorn_config_loads_total", "Versions of the ConfigMaps that were read, by result.");
  loads.add({{"result", "accepted"}}, recorded.loads_accepted);
  loads.add({{"result", "refused"}}, recorded.loads_refused);
  out.gauge("alicorn_config_refused", "1 while the latest configuration is refused, and an older one is in force.")
      .add({}, recorded.configuration_refused);

  out.counter("alicorn_usage_store_errors_total", "Attempts to read or write the usage store that failed.")
      .add({}, recorded.usage_store_failures);
  if (const auto through = recorded.usage_stored_through) {
    out.gauge("alicorn_usage_stored_timestamp_seconds", "The time up to which usage is stored, in Unix time.")
        .add({}, seconds_in(through->time_since_epoch()));
  }

  auto& roles = out.gauge("alicorn_role", "1 for what this replica does, and 0 for the other roles.");
  for (const Role role : kRoles) roles.add({{"role", name_of(role)}}, role == recorded.role);
}

void expose_past_waits(const RecordedMetrics& recorded, const ClusterView& view, Exposition& out) {
  auto& waits = out.histogram("alicorn_pod_pending_duration_seconds",
                              "From a pod's creation to its placement, by what blocked it last.");
  for (const QueueRow& queue : view.queues) {
    const auto found = recorded.waits_by_queue.find(queue.path);
    if (found == recorded.waits_by_queue.end()) continue;
    for (const auto& [cause, histogram] : found->second) {
      waits.add({{"queue", queue.path}, {"reason", name_of(cause)}}, histogram);
    }
  }
}

}  // namespace

struct Metrics::Series {
  const Instant started = std::chrono::system_clock::now();
  std::function<std::uint64_t()> dropped_log_lines;
  Stopwatch stopwatch;
  QueueSeries queues;
  std::atomic<std::uint64_t> scrapes_begun;
  std::atomic<std::uint64_t> scrapes_ended;

  // The engine's thread takes this lock, so a scrape holds it only to copy.
  std::mutex mutex;
  RecordedMetrics recorded;

  RecordedMetrics copy_of_recorded() {
    const std::scoped_lock lock(mutex);
    return recorded;
  }
};

Metrics::Metrics(std::function<std::uint64_t()> dropped_log_lines) : series_(std::make_unique<Series>()) {
  series_->dropped_log_lines = std::move(dropped_log_lines);
}

Metrics::~Metrics() = default;

Probe& Metrics::probe() { return series_->stopwatch; }

void Metrics::step_took(Duration duration) {
  series_->stopwatch.step_took(duration);
  const std::scoped_lock lock(series_->mutex);
  series_->recorded.timings = series_->stopwatch.timings();
}

void Metrics::add(const Report& report) {
  const std::scoped_lock lock(series_->mutex);
  RecordedMetrics& recorded = series_->recorded;
  for (const Record& record : report.records) {
    if (removes_queue(record)) recorded.waits_by_queue.erase(record.object.string());
  }
  for (const auto& [queue, cause, waited] : report.placements) {
    recorded.waits_by_queue[queue.string()]
        .try_emplace(cause, RecordedMetrics::kPendingBounds)
        .first->second.observe(waited);
  }
  for (const auto& application : report.finished) recorded.finished.add(*application);
  for (const Duration latency : report.bind_latencies) recorded.binds.observe(latency);
}

void Metrics::set_role(Role role) {
  const std::scoped_lock lock(series_->mutex);
  series_->recorded.role = role;
}

void Metrics::configuration_loaded(bool accepted) {
  const std::scoped_lock lock(series_->mutex);
  ++(accepted ? series_->recorded.loads_accepted : series_->recorded.loads_refused);
  series_->recorded.configuration_refused = !accepted;
}

void Metrics::api_failed(std::string_view verb, std::string_view resource, int status) {
  const std::scoped_lock lock(series_->mutex);
  ++series_->recorded.api_errors[{std::string(verb), std::string(resource), status}];
}

void Metrics::set_outage(Duration lasted) {
  const std::scoped_lock lock(series_->mutex);
  series_->recorded.outage = lasted;
}

void Metrics::set_usage_stored(std::optional<Instant> through) {
  const std::scoped_lock lock(series_->mutex);
  series_->recorded.usage_stored_through = through;
}

void Metrics::usage_store_failed() {
  const std::scoped_lock lock(series_->mutex);
  ++series_->recorded.usage_store_failures;
}

std::string Metrics::text(const ClusterView* totals, UserLabels users) const {
  Exposition out;
  const std::uint64_t served = series_->scrapes_ended;
  out.counter("promhttp_metric_handler_requests_total", "Scrapes that were answered.").add({{"code", "200"}}, served);
  out.gauge("promhttp_metric_handler_requests_in_flight", "Scrapes under way.")
      .add({}, ++series_->scrapes_begun - served);
  expose_process(series_->started, out);
  out.counter("alicorn_log_lines_dropped_total", "Lines of the log that were lost, because it was not read.")
      .add({}, series_->dropped_log_lines());

  const RecordedMetrics recorded = series_->copy_of_recorded();
  expose_recorded(recorded, out);
  out.gauge("alicorn_synced", "1 once the cluster has been read, and pods are being scheduled.")
      .add({}, totals != nullptr && totals->synced && recorded.role == Role::Leader);
  // A sum over the replicas must count the cluster once.
  if (totals != nullptr && (recorded.role == Role::Leader || recorded.role == Role::Shadow)) {
    expose_cluster(*totals, users, out);
    series_->queues.expose(*totals, out);
    expose_past_waits(recorded, *totals, out);
    recorded.finished.expose(*totals, out);
  }
  ++series_->scrapes_ended;
  return std::move(out).text();
}

}  // namespace alicorn::api
