#include "api/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace alicorn::api {

struct Metrics::Series {
  prometheus::Registry registry;
  prometheus::Family<prometheus::Counter>& loads = prometheus::BuildCounter()
                                                       .Name("alicorn_config_loads_total")
                                                       .Help("Versions of the ConfigMaps that were read, by result.")
                                                       .Register(registry);
  prometheus::Counter& accepted = loads.Add({{"result", "accepted"}});
  prometheus::Counter& refused = loads.Add({{"result", "refused"}});
  prometheus::Gauge& stale = prometheus::BuildGauge()
                                 .Name("alicorn_config_refused")
                                 .Help("1 while the latest configuration is refused, and an older one is in force.")
                                 .Register(registry)
                                 .Add({});
};

Metrics::Metrics() : series_(std::make_unique<Series>()) {}
Metrics::~Metrics() = default;

void Metrics::configuration_loaded(bool accepted) {
  (accepted ? series_->accepted : series_->refused).Increment();
  series_->stale.Set(accepted ? 0 : 1);
}

std::string Metrics::text() const { return prometheus::TextSerializer().Serialize(series_->registry.Collect()); }

}  // namespace alicorn::api
