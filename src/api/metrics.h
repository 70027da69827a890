#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "api/role.h"
#include "base/time.h"
#include "model/probe.h"

namespace alicorn {
struct ClusterView;
struct Report;
}  // namespace alicorn

namespace alicorn::api {

enum class UserLabels : std::uint8_t { Shown, SummedUp };

// The Prometheus metrics. They are thread-safe, except for the probe, which belongs to one thread.
class Metrics {
 public:
  explicit Metrics(std::function<std::uint64_t()> dropped_log_lines = [] { return 0; });
  ~Metrics();

  // The engine's probe. Its measurements are published by the next step_took(), which the same thread must call.
  Probe& probe();
  void step_took(Duration duration);
  void add(const Report& report);

  void set_role(Role role);
  void configuration_loaded(bool accepted);
  // Counts a failed request to the API server. The status is 0 if no answer came.
  void api_failed(std::string_view verb, std::string_view resource, int status);
  // How long the replica has been cut off from the API server, or zero.
  void set_outage(Duration lasted);
  // How far usage is stored. Unset if this replica stores none.
  void set_usage_stored(std::optional<Instant> through);
  void usage_store_failed();

  // One scrape, in Prometheus's text format. `totals` is a view of at least ViewScope::Summary, or null.
  std::string text(const ClusterView* totals, UserLabels users = UserLabels::SummedUp) const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace alicorn::api
