#include <chrono>
#include <utility>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/device_fields.h"
#include "json/json.h"

namespace alicorn::codec {

DeviceClassSpec decode_device_class(const simdjson::dom::element& device_class) {
  const Json metadata = Json(device_class)["metadata"];
  const Json spec = Json(device_class)["spec"];
  const Instant created = metadata["creationTimestamp"].instant().value_or(Instant());
  DeviceFieldReader reader;
  std::vector<std::string> selectors = reader.selectors_in(spec["selectors"]);
  std::vector<ClaimConfig> config = reader.config_in(spec["config"]);

  DeviceClassSpec decoded{
      .key = metadata["name"].string(),
      .created_seconds = std::chrono::floor<std::chrono::seconds>(created.time_since_epoch()).count(),
      .extended_resource = std::string(cut_to(spec["extendedResourceName"].text(), limits::kNameBytes)),
      .unsupported = reader.unsupported()};
  if (!decoded.unsupported.empty()) return decoded;
  decoded.selectors = std::move(selectors);
  for (ClaimConfig& entry : config) decoded.config.push_back(std::move(entry.opaque));
  return decoded;
}

}  // namespace alicorn::codec
