#include "json/json.h"

#include <absl/strings/match.h>
#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>
#include <utility>

namespace alicorn {

Json Json::embedded(std::string_view text) {
  static thread_local simdjson::dom::parser parser;
  simdjson::dom::element root;
  if (text.empty() || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) return {};
  return Json(root);
}

bool Json::is_array_of_texts() const {
  for (const Json item : items()) {
    if (!item.is_text()) return false;
  }
  return is_array();
}

Json Json::operator[](std::string_view key) const {
  simdjson::dom::element value;
  if (!present_ || element_[key].get(value) != simdjson::SUCCESS) return {};
  return Json(value);
}

Json Json::last(std::string_view key) const {
  Json found;
  for (const auto [written, value] : fields()) {
    if (written == key) found = value;
  }
  return found;
}

Json Json::in_any_case(std::string_view key) const {
  Json found;
  for (const auto [written, value] : fields()) {
    if (absl::EqualsIgnoreCase({written.data(), written.size()}, {key.data(), key.size()})) found = value;
  }
  return found;
}

Json::Items Json::items() const {
  const auto array = as<simdjson::dom::array>();
  return array ? Items(array->begin(), array->end()) : Items();
}

Json::Fields Json::fields() const {
  const auto object = as<simdjson::dom::object>();
  return object ? Fields(object->begin(), object->end()) : Fields();
}

Json Json::first_item() const {
  const Items all = items();
  return all.empty() ? Json() : *all.begin();
}

std::vector<Json> Json::item_vector() const {
  std::vector<Json> all;
  for (const Json item : items()) all.push_back(item);
  return all;
}

std::optional<std::int32_t> Json::int32() const {
  using Limits = std::numeric_limits<std::int32_t>;
  const auto real = as<double>();
  if (!real || *real != std::trunc(*real) || *real < Limits::min() || *real > Limits::max()) return std::nullopt;
  return static_cast<std::int32_t>(*real);
}

std::string Json::number_text() const {
  if (const auto whole = as<std::int64_t>()) return std::to_string(*whole);
  // The shortest spelling of a double gives back what was written, up to 15 digits: 0.1 stays one tenth.
  if (const auto real = as<double>()) return fmt::format("{}", *real);
  return {};
}

std::optional<Instant> Json::instant() const {
  // Any year can be written into a status, but sums and differences of instants must not overflow.
  constexpr absl::Time kLatest = absl::FromUnixSeconds(7'000'000'000);
  const std::string_view written = text();
  if (written.empty()) return std::nullopt;
  absl::Time time;
  const auto parses_as = [&](const char* format) {
    return absl::ParseTime(format, {written.data(), written.size()}, &time, nullptr);
  };
  // YAML tools that rewrite a snapshot put a space in place of the T.
  if (!parses_as(absl::RFC3339_full) && !parses_as("%Y-%m-%d %H:%M:%E*S%Ez")) return std::nullopt;
  if (time < absl::UnixEpoch() || time > kLatest) return std::nullopt;
  return Instant(Duration(absl::ToUnixNanos(time)));
}

std::vector<std::string> Json::strings() const {
  std::vector<std::string> all;
  for (const Json item : items()) all.emplace_back(item.text());
  return all;
}

StringMap Json::string_map() const {
  const auto object = as<simdjson::dom::object>();
  if (!object) return {};
  std::vector<StringMap::value_type> entries;
  entries.reserve(object->size());
  for (const auto [key, value] : fields()) entries.emplace_back(key, value.text());
  return sorted_map(std::move(entries));
}

SortedMap<std::int64_t> Json::integer_map() const {
  SortedMap<std::int64_t> map;
  for (const auto [key, value] : fields()) map[std::string(key)] = value.integer();
  return map;
}

Duration bounded_seconds(std::int64_t seconds) {
  return std::chrono::seconds(std::clamp<std::int64_t>(seconds, 0, 1'000'000'000));
}

}  // namespace alicorn
