#include "api/json.h"

#include <absl/time/time.h>
#include <fmt/core.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>

namespace alicorn::api {
namespace {

constexpr std::int32_t kLargestInt32 = std::numeric_limits<std::int32_t>::max();

Amount percentage(Amount used, Amount capacity) {
  if (used <= 0) return 0;
  if (capacity <= 0) return 100;
  const long double exact = static_cast<long double>(used) * 100 / static_cast<long double>(capacity);
  return static_cast<Amount>(std::min<long double>(exact, kLargestInt32));
}

bool is_plain(char c) { return c >= ' ' && c <= '~' && c != '<' && c != '>' && c != '&'; }

// Besides <, > and &, this covers the characters that JSON leaves raw but JavaScript or a terminal would act on.
bool needs_escape(char32_t c) { return c < U'\u00a0' || c == U'\u2028' || c == U'\u2029'; }

}  // namespace

std::string rfc3339(Instant time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E*SZ", absl::FromUnixNanos(time.time_since_epoch().count()),
                          absl::UTCTimeZone());
}

bool is_empty(const json::value& value) {
  switch (value.kind()) {
    case json::kind::null: return true;
    case json::kind::bool_: return !value.get_bool();
    case json::kind::int64: return value.get_int64() == 0;
    case json::kind::uint64: return value.get_uint64() == 0;
    case json::kind::double_: return value.get_double() == 0;
    case json::kind::string: return value.get_string().empty();
    case json::kind::array: return value.get_array().empty();
    case json::kind::object: break;
  }
  return value.get_object().empty();
}

json::object weights_json(const SortedMap<double>& weights) {
  json::object object;
  for (const auto& [resource, weight] : weights) {
    const bool whole = std::abs(weight) <= kLargestInt32 && std::trunc(weight) == weight;
    object[resource] = whole ? json::value(static_cast<std::int64_t>(weight)) : json::value(weight);
  }
  return object;
}

ResourceMap percentages(const ResourceMap& used, const ResourceMap& capacity) {
  ResourceMap result;
  for (const auto& [resource, amount] : used) {
    if (const Amount* whole = find_value(capacity, resource)) result[resource] = percentage(amount, *whole);
  }
  return result;
}

// Characters that need escaping occur only inside strings, so one pass over the finished text covers keys and values.
void append_json(const json::value& value, std::string& out) {
  namespace utf = boost::nowide::utf;
  const std::string text = json::serialize(value);
  for (auto at = text.begin(); at != text.end();) {
    const auto special = std::find_if_not(at, text.end(), is_plain);
    out.append(at, special);
    at = special;
    if (at == text.end()) break;

    const utf::code_point character = utf::utf_traits<char>::decode(at, text.end());
    if (!utf::is_valid_codepoint(character)) {
      out += "\\ufffd";
      at = std::next(special);
    } else if (needs_escape(character)) {
      fmt::format_to(std::back_inserter(out), "\\u{:04x}", character);
    } else {
      out.append(special, at);
    }
  }
}

}  // namespace alicorn::api
