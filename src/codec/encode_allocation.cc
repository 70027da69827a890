#include "codec/encode_allocation.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace alicorn::codec {
namespace {

namespace json = boost::json;

// Adds a field whose value is JSON already. Boost.JSON would round a driver's numbers, and limits their depth.
std::string with_field_as_is(const json::object& object, std::string_view key, std::string_view value) {
  std::string text = json::serialize(object);
  if (!value.empty()) text.insert(text.size() - 1, fmt::format(R"(,"{}":{})", key, value));
  return text;
}

json::array strings_to_json(const std::vector<std::string>& strings) {
  return json::array(strings.begin(), strings.end());
}

json::array requirements_to_json(const std::vector<Requirement>& requirements) {
  static constexpr std::array kOperators = {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt", "Unknown"};
  json::array list;
  for (const Requirement& requirement : requirements) {
    json::object entry = {{"key", requirement.key}, {"operator", kOperators.at(std::to_underlying(requirement.op))}};
    if (!requirement.values.empty()) entry["values"] = strings_to_json(requirement.values);
    list.emplace_back(std::move(entry));
  }
  return list;
}

json::object node_selector_to_json(const std::vector<NodeSelectorTerm>& terms) {
  json::object selector;
  json::array& list = selector["nodeSelectorTerms"].emplace_array();
  for (const NodeSelectorTerm& term : terms) {
    json::object& entry = list.emplace_back(json::object()).as_object();
    if (!term.labels.empty()) entry["matchExpressions"] = requirements_to_json(term.labels);
    if (!term.fields.empty()) entry["matchFields"] = requirements_to_json(term.fields);
  }
  return selector;
}

std::string quantity_of_thousandths(Amount amount) {
  return amount % 1000 == 0 ? format_amount(kMemory, amount / 1000) : fmt::format("{}m", amount);
}

// A repeated write has the same ID, and a later allocation of the claim has another.
std::string share_id(const ResourceClaimSpec& claim, std::size_t index) {
  const boost::uuids::name_generator_sha1 generate(boost::uuids::ns::url());
  return boost::uuids::to_string(generate(fmt::format("alicorn:{}/{}/{}", claim.uid, claim.resource_version, index)));
}

std::string result_to_json(const AllocatedDevice& device, std::size_t index, const ResourceClaimSpec& claim) {
  json::object result = {{"request", device.request},
                         {"driver", device.device.driver},
                         {"pool", device.device.pool},
                         {"device", device.device.name}};
  if (device.admin_access) result["adminAccess"] = true;
  if (device.is_share) {
    result["shareID"] = share_id(claim, index);
    json::object& consumed = result["consumedCapacity"].emplace_object();
    for (const auto& [name, amount] : device.consumed) consumed[name] = quantity_of_thousandths(amount);
  }
  const DeviceAlternative* request = claim.requests->find(device.request);
  return with_field_as_is(result, "tolerations", request != nullptr ? request->tolerations_json : "");
}

std::string config_to_json(std::string_view source, const ClaimConfig& config) {
  json::object entry;
  entry["source"] = source;
  if (!config.requests.empty()) entry["requests"] = strings_to_json(config.requests);
  return with_field_as_is(entry, "opaque", config.opaque);
}

std::vector<std::string> requests_of_class(const DeviceAllocation& allocation, std::string_view device_class) {
  std::vector<std::string> requests;
  for (const AllocatedDevice& device : allocation.devices) {
    const bool is_new = std::ranges::find(requests, device.request) == requests.end();
    if (is_new && device.device_class == device_class) requests.push_back(device.request);
  }
  return requests;
}

// Classes come in the order of their first use.
void add_config_of_classes(const SetClaimStatus& update, std::vector<std::string>& entries) {
  auto unused = update.classes;
  for (const AllocatedDevice& device : update.allocation->devices) {
    const auto is_its_class = [&](const auto& device_class) { return device_class->key == device.device_class; };
    const auto found = std::ranges::find_if(unused, is_its_class);
    if (found == unused.end()) continue;
    const std::vector<std::string> requests = requests_of_class(*update.allocation, device.device_class);
    for (const std::string& opaque : (*found)->config) {
      entries.push_back(config_to_json("FromClass", {.requests = requests, .opaque = opaque}));
    }
    std::erase_if(unused, is_its_class);
  }
}

bool applies_to_allocation(const ClaimConfig& config, const DeviceAllocation& allocation) {
  const auto is_named = [&](const AllocatedDevice& device) {
    return names_alternative(config.requests, device.request);
  };
  return config.requests.empty() || std::ranges::any_of(allocation.devices, is_named);
}

}  // namespace

std::string encode_allocation(const SetClaimStatus& update) {
  const DeviceAllocation& allocation = *update.allocation;
  std::vector<std::string> results;
  results.reserve(allocation.devices.size());
  for (const AllocatedDevice& device : allocation.devices) {
    results.push_back(result_to_json(device, results.size(), *update.claim));
  }
  std::vector<std::string> config;
  add_config_of_classes(update, config);
  for (const ClaimConfig& entry : *update.claim->config) {
    if (applies_to_allocation(entry, allocation)) config.push_back(config_to_json("FromClaim", entry));
  }
  const std::string nodes =
      allocation.nodes ? R"(,"nodeSelector":)" + json::serialize(node_selector_to_json(*allocation.nodes)) : "";
  return fmt::format(R"({{"devices":{{"results":[{}],"config":[{}]}}{}}})", fmt::join(results, ","),
                     fmt::join(config, ","), nodes);
}

}  // namespace alicorn::codec
