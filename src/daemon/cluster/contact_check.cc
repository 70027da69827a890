#include "daemon/cluster/contact_check.h"

#include <fmt/core.h>
#include <spdlog/logger.h>

#include <chrono>
#include <optional>
#include <string>

#include "kube/status.h"

namespace alicorn::cluster {
namespace {

constexpr Duration kProbePeriod = std::chrono::seconds(2);
constexpr Duration kProbeDeadline = std::chrono::seconds(5);

// A gateway may forbid the probe's path or not know it, and that still is an answer.
bool shows_no_contact(const kube::Response& response) {
  return response.failure != kube::Failure::None || response.server_error() ||
         response.status == kube::status::kUnauthorized;
}

// The server's own body lists every check that it has, most of which have passed.
std::string describe_failed_probe(const kube::Response& response) {
  if (response.failure != kube::Failure::None) return kube::describe(response);
  return fmt::format("/livez answers with HTTP {}", response.status);
}

}  // namespace

ContactCheck::ContactCheck(kube::Client& client, const WallClock& clock, api::Metrics& metrics,
                           failover::ReplicaStatus& status)
    : client_(client),
      clock_(clock),
      metrics_(metrics),
      status_(status),
      detector_({client.loop().now(), clock.now()}),
      timer_(client.loop()) {
  probe_in(kProbePeriod);
}

void ContactCheck::on_watch_failed(const kube::Resource& resource, const kube::WatchError& error) {
  detector_.watch_failed(client_.loop().now(), error.pause,
                         fmt::format("cannot {} {}: {}", error.verb, resource.label(), kube::describe(error.response)));
  publish();
}

// /livez needs no rights, and fails while the server cannot reach etcd. Unlike /readyz, it does not fail on a server
// that is about to shut down and still serves.
void ContactCheck::probe_in(Duration delay) {
  timer_.set(delay, [this] {
    client_.send({.connection = "contact", .path = "/livez", .deadline = kProbeDeadline},
                 {.on_end = [this](const kube::Response& response) { on_probed(response); }});
  });
}

void ContactCheck::on_probed(const kube::Response& response) {
  probe_in(kProbePeriod);
  const kube::Moment now = client_.loop().now();
  if (shows_no_contact(response)) {
    detector_.probe_failed(now, describe_failed_probe(response));
  } else {
    detector_.probe_succeeded({now, clock_.now()});
  }
  publish();
}

void ContactCheck::publish() {
  const std::optional<api::Outage>& outage = detector_.outage();
  const bool was_cut_off = status_.outage().has_value();
  if (outage && !was_cut_off) log_->warn("{} The latest failure: {}", outage->summary(), outage->cause);
  if (!outage && was_cut_off) log_->info("In contact with the API server again.");
  metrics_.set_outage(outage ? detector_.without_contact_for(client_.loop().now()) : Duration());
  status_.set_outage(outage);
}

}  // namespace alicorn::cluster
