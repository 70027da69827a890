#pragma once

#include <memory>
#include <string>

namespace alicorn::api {

// The Prometheus metrics. Any thread may use them.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void configuration_loaded(bool accepted);

  // In Prometheus's text format.
  std::string text() const;

 private:
  struct Series;
  std::unique_ptr<Series> series_;
};

}  // namespace alicorn::api
