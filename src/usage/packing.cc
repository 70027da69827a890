#include "usage/packing.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <utility>
#include <vector>

#include "base/check.h"
#include "config/gunzip.h"

namespace alicorn::usage {

std::string gzipped(std::string_view text) {
  constexpr int kGzip = 16 + MAX_WBITS;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(text.data()), .avail_in = static_cast<uInt>(text.size())};
  check(deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, kGzip, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) == Z_OK,
        "there is memory for zlib");
  std::string packed(deflateBound(&stream, text.size()), '\0');
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  check(deflate(&stream, Z_FINISH) == Z_STREAM_END, "zlib keeps to its own bound");
  packed.resize(stream.total_out);
  packed.shrink_to_fit();
  deflateEnd(&stream);
  return packed;
}

JsonDocument unpacked_json(std::string_view packed) {
  const auto text = gunzip(packed, kMostTextBytes);
  return text ? JsonDocument(*text) : JsonDocument();
}

boost::json::string name_json(std::string_view name) {
  boost::json::string text(name);
  if (!simdjson::validate_utf8(name)) std::ranges::replace_if(text, [](unsigned char c) { return c > 0x7f; }, '?');
  return text;
}

boost::json::object amounts_json(const SortedMap<double>& amounts) {
  boost::json::object object(amounts.size());
  for (const auto& [name, amount] : amounts) object.emplace(name_json(name), amount);
  return object;
}

std::optional<SortedMap<double>> read_amounts(Json amounts) {
  if (!amounts.is_object()) return std::nullopt;
  std::vector<std::pair<std::string, double>> entries;
  entries.reserve(amounts.element().get_object().size());
  for (const auto [name, amount] : amounts.fields()) {
    if (!amount || !amount.element().is_number()) return std::nullopt;
    entries.emplace_back(name, amount.number());
  }
  return sorted_map(std::move(entries));
}

std::optional<Instant> read_time(Json time) {
  // Sums and differences of such times cannot overflow.
  constexpr std::int64_t kFarthest = Duration(std::chrono::years(140)).count();
  if (!time.is_integer() || time.integer() < -kFarthest || time.integer() > kFarthest) return std::nullopt;
  return Instant(Duration(time.integer()));
}

}  // namespace alicorn::usage
