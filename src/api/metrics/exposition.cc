#include "api/metrics/exposition.h"

#include <absl/strings/ascii.h>
#include <prometheus/text_serializer.h>

#include <algorithm>
#include <boost/nowide/utf/convert.hpp>
#include <cstddef>
#include <cstdint>

namespace alicorn::api {

prometheus::ClientMetric& Exposition::Family::series(Labels labels) {
  std::vector<prometheus::ClientMetric::Label> key;
  key.reserve(labels.size());
  for (const auto& [name, value] : labels) {
    // One value that is not UTF-8 would make Prometheus drop the whole scrape.
    key.push_back(
        {std::string(name), boost::nowide::utf::convert_string<char>(value.data(), value.data() + value.size())});
  }
  std::sort(key.begin(), key.end());
  return series_[std::move(key)];
}

void Exposition::Family::add(Labels labels, const Histogram& histogram) {
  prometheus::ClientMetric::Histogram& total = series(labels).histogram;
  total.bucket.resize(histogram.bounds().size());
  std::uint64_t count = 0;
  for (std::size_t i = 0; i < total.bucket.size(); ++i) {
    count += histogram.counts()[i];
    total.bucket[i].upper_bound = histogram.bounds()[i];
    total.bucket[i].cumulative_count += count;
  }
  total.sample_count += count + histogram.counts().back();
  total.sample_sum += histogram.sum();
}

Exposition::Family& Exposition::gauge(std::string name, std::string_view help) {
  return family(std::move(name), help, prometheus::MetricType::Gauge);
}

Exposition::Family& Exposition::counter(std::string name, std::string_view help) {
  return family(std::move(name), help, prometheus::MetricType::Counter);
}

Exposition::Family& Exposition::histogram(std::string name, std::string_view help) {
  return family(std::move(name), help, prometheus::MetricType::Histogram);
}

Exposition::Family& Exposition::family(std::string name, std::string_view help, prometheus::MetricType type) {
  std::ranges::replace_if(name, [](char byte) { return !absl::ascii_isalnum(byte) && byte != ':'; }, '_');
  Family& found = families_[std::move(name)];
  found.help_ = help;
  found.type_ = type;
  return found;
}

std::string Exposition::text() && {
  std::vector<prometheus::MetricFamily> collected;
  collected.reserve(families_.size());
  for (auto& [name, source] : families_) {
    if (source.series_.empty()) continue;
    collected.push_back({.name = name, .help = std::string(source.help_), .type = source.type_});
    collected.back().metric.reserve(source.series_.size());
    while (!source.series_.empty()) {
      auto entry = source.series_.extract(source.series_.begin());
      entry.mapped().label = std::move(entry.key());
      collected.back().metric.push_back(std::move(entry.mapped()));
    }
  }
  return prometheus::TextSerializer().Serialize(collected);
}

}  // namespace alicorn::api
