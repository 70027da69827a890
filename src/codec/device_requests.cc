#include "codec/device_requests.h"

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "base/limits.h"
#include "codec/json_size.h"
#include "codec/node_filter.h"
#include "codec/text.h"

namespace alicorn::codec {
namespace {

void read_allocation_mode(Json request, DeviceAlternative& alternative, DeviceFieldReader& reader) {
  const std::string_view mode = request["allocationMode"].text();
  alternative.takes_all = mode == "All";
  if (alternative.takes_all) return;
  if (!mode.empty() && mode != "ExactCount") reader.refuse("the allocationMode " + excerpt(mode));
  if (request["count"].integer() > 0) alternative.count = request["count"].integer();
}

DeviceAlternative alternative_of(Json request, std::string name, DeviceFieldReader& reader) {
  const Json tolerations = request["tolerations"];
  DeviceAlternative alternative{.name = std::move(name),
                                .device_class = request["deviceClassName"].string(),
                                .selectors = reader.selectors_in(request["selectors"]),
                                .admin_access = request["adminAccess"].is_true(),
                                .tolerations = tolerations_in(tolerations),
                                .capacity = thousandths_by_name(request["capacity"]["requests"])};
  if (!tolerations.items().empty()) alternative.tolerations_json = simdjson::minify(tolerations.element());
  if (alternative.device_class.empty()) reader.refuse("a request that names no DeviceClass");
  if (is_too_large(alternative.capacity)) reader.refuse("a capacity request of more than 8Pi");
  read_allocation_mode(request, alternative, reader);
  return alternative;
}

std::vector<DeviceAlternative> alternatives_of(Json request, DeviceFieldReader& reader) {
  const std::string name = request["name"].string();
  if (const Json exactly = request["exactly"]) return {alternative_of(exactly, name, reader)};
  std::vector<DeviceAlternative> alternatives;
  for (const Json entry : request["firstAvailable"].items()) {
    alternatives.push_back(alternative_of(entry, fmt::format("{}/{}", name, entry["name"].text()), reader));
  }
  if (alternatives.empty()) reader.refuse("a request with neither exactly nor firstAvailable");
  reader.count(alternatives.size(), limits::kDeviceAlternatives, "alternatives in one request");
  return alternatives;
}

DeviceConstraint device_constraint_of(Json entry, DeviceFieldReader& reader) {
  const bool distinct = !entry["matchAttribute"];
  DeviceConstraint constraint{.requests = entry["requests"].strings(),
                              .attribute = entry[distinct ? "distinctAttribute" : "matchAttribute"].string(),
                              .distinct = distinct};
  if (constraint.attribute.empty()) reader.refuse("a constraint with neither matchAttribute nor distinctAttribute");
  return constraint;
}

// Selectors are left out, since they have limits of their own.
void add_size_of_request(Json request, JsonSize& size) {
  for (const std::string_view field : {"name", "deviceClassName", "tolerations", "capacity"}) {
    if (request[field]) size.add(request[field]);
  }
}

void check_size_of_requests(Json devices, DeviceFieldReader& reader) {
  JsonSize size;
  size.add(devices["constraints"]);
  for (const Json request : devices["requests"].items()) {
    add_size_of_request(request, size);
    add_size_of_request(request["exactly"], size);
    for (const Json entry : request["firstAvailable"].items()) add_size_of_request(entry, size);
  }
  reader.count(size.values, limits::kDeviceValues, "values in its requests and constraints");
  reader.count(size.longest, limits::kNameBytes, "bytes in one name or value");
}

}  // namespace

DeviceRequests device_requests_of(Json devices, DeviceFieldReader& reader) {
  DeviceRequests decoded;
  for (const Json request : devices["requests"].items()) decoded.requests.push_back(alternatives_of(request, reader));
  for (const Json entry : devices["constraints"].items()) {
    decoded.constraints.push_back(device_constraint_of(entry, reader));
  }
  reader.count(decoded.requests.size(), limits::kDeviceRequests, "requests");
  reader.count(decoded.constraints.size(), limits::kDeviceConstraints, "constraints");
  check_size_of_requests(devices, reader);
  return decoded;
}

}  // namespace alicorn::codec
