#include <absl/strings/escaping.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "codec/decode.h"
#include "json/json.h"

namespace alicorn::codec {

ConfigMapData decode_config_map(const simdjson::dom::element& config_map) {
  const Json object(config_map);
  std::vector<StringMap::value_type> binary_data;
  for (const auto [key, value] : object["binaryData"].fields()) {
    const std::string_view base64 = value.text();
    absl::Base64Unescape({base64.data(), base64.size()}, &binary_data.emplace_back(key, std::string()).second);
  }
  return {.data = object["data"].string_map(), .binary_data = sorted_map(std::move(binary_data))};
}

}  // namespace alicorn::codec
