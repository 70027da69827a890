#pragma once

#include <prometheus/metric_family.h>

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "api/metrics/histogram.h"

namespace alicorn::api {

// The series of one scrape. The output is valid for any names and labels, since series that end up equal are added
// together.
class Exposition {
 public:
  using Labels = std::initializer_list<std::pair<std::string_view, std::string_view>>;

  class Family {
   public:
    template <typename Number>
    void add(Labels labels, Number value) {
      prometheus::ClientMetric& metric = series(labels);
      metric.gauge.value += static_cast<double>(value);
      metric.counter.value = metric.gauge.value;
    }
    void add(Labels labels, const Histogram& histogram);

   private:
    friend class Exposition;
    prometheus::ClientMetric& series(Labels labels);

    std::string_view help_;
    prometheus::MetricType type_ = prometheus::MetricType::Untyped;
    std::map<std::vector<prometheus::ClientMetric::Label>, prometheus::ClientMetric> series_;
  };

  // In a name, a byte that Prometheus does not allow becomes an underscore. `help` must be a string literal.
  Family& gauge(std::string name, std::string_view help);
  Family& counter(std::string name, std::string_view help);
  Family& histogram(std::string name, std::string_view help);

  std::string text() &&;

 private:
  Family& family(std::string name, std::string_view help, prometheus::MetricType type);

  std::map<std::string, Family> families_;
};

}  // namespace alicorn::api
