#include "codec/device_fields.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "base/limits.h"
#include "base/quantity.h"

namespace alicorn::codec {

Amount thousandths_in(Json quantity) {
  const std::string text = quantity.is_text() ? quantity.string() : quantity.number_text();
  return std::max<Amount>(parse_quantity(text, Unit::Thousandths).value_or(0), 0);
}

SortedMap<Amount> thousandths_by_name(Json quantities) {
  std::vector<std::pair<std::string, Amount>> amounts;
  for (const auto [name, quantity] : quantities.fields()) {
    amounts.emplace_back(name, thousandths_in(quantity.is_object() ? quantity["value"] : quantity));
  }
  return sorted_map(std::move(amounts));
}

bool is_too_large(const SortedMap<Amount>& thousandths) {
  return std::ranges::any_of(thousandths,
                             [](const auto& entry) { return entry.second == std::numeric_limits<Amount>::max(); });
}

std::vector<std::string> DeviceFieldReader::selectors_in(Json list) {
  std::vector<std::string> expressions;
  for (const Json selector : list.items()) {
    const Json expression = selector["cel"]["expression"];
    if (!expression.is_text()) refuse("a selector that is not CEL");
    selector_bytes_ += expressions.emplace_back(expression.text()).size();
  }
  count(expressions.size(), limits::kDeviceSelectors, "selectors in one list");
  count(selector_bytes_, limits::kDeviceSelectorBytes, "bytes of selectors");
  return expressions;
}

std::vector<ClaimConfig> DeviceFieldReader::config_in(Json list) {
  std::vector<ClaimConfig> entries;
  std::size_t bytes = 0;
  for (const Json entry : list.items()) {
    if (!entry["opaque"].is_object()) {
      refuse("a config that is not opaque");
      continue;
    }
    entries.push_back({.requests = entry["requests"].strings(), .opaque = simdjson::minify(entry["opaque"].element())});
    bytes += entries.back().opaque.size();
    for (const std::string& request : entries.back().requests) bytes += request.size() + 1;
  }
  count(entries.size(), limits::kDeviceConfigs, "entries of config");
  count(bytes, limits::kDeviceConfigBytes, "bytes of config");
  return entries;
}

void DeviceFieldReader::count(std::size_t found, std::size_t most, std::string_view what) {
  if (found > most) refuse(fmt::format("more than {} {}", most, what));
}

void DeviceFieldReader::refuse(std::string phrase) {
  if (unsupported_.empty()) unsupported_ = std::move(phrase);
}

}  // namespace alicorn::codec
