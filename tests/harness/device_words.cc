#include "harness/device_words.h"

#include <absl/strings/str_split.h>
#include <fmt/core.h>

#include <utility>

#include "harness/scenario_words.h"

namespace alicorn::test {
namespace {

constexpr const char* kTestDriver = "test";

std::string attribute_is(const std::string& name, const std::string& value) {
  return fmt::format("device.attributes['{}'].{} == '{}'", kTestDriver, name, value);
}

DeviceAlternative alternative_of(const std::string& text, std::string name, DeviceRequests& claim) {
  const Words parts = absl::StrSplit(text, ':');
  DeviceAlternative request{.name = std::move(name), .device_class = parts.at(0), .takes_all = parts.at(1) == "all"};
  if (!request.takes_all) request.count = std::stol(parts[1]);
  const Setters options = {
      {"admin", [&](const auto&) { request.admin_access = true; }},
      {"tolerate", [&](const auto&) { request.tolerations.emplace_back(); }},
      {"memory", [&](const auto& amount) { request.capacity["memory"] = 1000 * std::stol(amount); }},
      {"model", [&](const auto& model) { request.selectors.push_back(attribute_is("model", model)); }},
      {"cel", [&](const auto& expression) { request.selectors.push_back(expression); }},
      {"same", [&](const auto& attribute) { claim.constraints.push_back({.attribute = "test/" + attribute}); }},
      {"distinct", [&](const auto& attribute) {
         claim.constraints.push_back({.attribute = "test/" + attribute, .distinct = true});
       }}};
  for (std::size_t i = 2; i < parts.size(); ++i) options.at(cut(parts[i], '@').first)(cut(parts[i], '@').second);
  return request;
}

// Each pair of devices has one root. A partitioned one comes with two halves, of the kind `mig`.
ResourceSliceSpec slice_of(const std::string& name, const Words& words) {
  ResourceSliceSpec slice{.key = name, .driver = kTestDriver, .pool = name};
  DeviceSpec model{.attributes = {{"test/kind", std::string("gpu")}}};
  int count = 1;
  bool is_partitioned = false;
  const auto memory = [&]() -> DeviceCapacity& { return model.capacity["memory"]; };
  apply_words({{"node", [&](const auto& node) { slice.nodes.name = node; }},
               {"nodes", [&](const auto& list) { slice.nodes.selector = term_of(list); }},
               {"pool", [&](const auto& pool) { slice.pool = pool; }},
               {"generation", [&](const auto& number) { slice.generation = std::stol(number); }},
               {"slices", [&](const auto& number) { slice.slices_in_pool = std::stol(number); }},
               {"devices", [&](const auto& number) { count = std::stoi(number); }},
               {"kind", [&](const auto& kind) { model.attributes["test/kind"] = kind; }},
               {"model", [&](const auto& text) { model.attributes["test/model"] = text; }},
               {"memory", [&](const auto& amount) { memory() = {.text = amount, .value = 1000 * std::stol(amount)}; }},
               {"step", [&](const auto& amount) { memory().min = memory().step = 1000 * std::stol(amount); }},
               {"shared", [&](const auto&) { model.allows_multiple_allocations = true; }},
               {"partitioned", [&](const auto&) { is_partitioned = true; }},
               {"tainted", [&](const auto&) { model.taints = {{.key = "broken"}}; }},
               {"unsupported", [&](const auto&) { model.is_supported = false; }}},
              words);
  model.nodes = slice.nodes;
  for (int i = 0; i < count; ++i) {
    DeviceSpec device = model;
    device.name = fmt::format("{}-{}", name, i);
    device.attributes["test/root"] = std::int64_t{i / 2};
    if (is_partitioned)
      device.consumes = {slice.counter_sets.emplace_back(CounterSet{device.name, {{"a", 1}, {"b", 1}}})};
    slice.devices.push_back(device);
    device.attributes["test/kind"] = std::string("mig");
    for (const std::string& half : is_partitioned ? Words{"a", "b"} : Words()) {
      device.name = fmt::format("{}-{}{}", name, i, half);
      device.consumes.front().counters = {{half, 1}};
      slice.devices.push_back(device);
    }
  }
  return slice;
}

std::string claim_key(const std::string& name) { return name.contains('/') ? name : "default/" + name; }

void put_claim(TestCluster& cluster, const std::string& name, const Words& words) {
  const auto* known = cluster.devices().find<ResourceClaimSpec>(claim_key(name));
  ResourceClaimSpec claim = known != nullptr ? *known : ResourceClaimSpec{.key = claim_key(name)};
  // "allocated=SLICE-0@NODE" is what another scheduler leaves behind.
  const auto allocate = [&](const std::string& text) {
    const auto [device, node] = cut(text, '@');
    const DeviceAlternative& request = claim.requests->requests.front().front();
    claim.finalizers = {kClaimFinalizer};
    claim.allocation = std::make_shared<const DeviceAllocation>(
        DeviceAllocation{.devices = {{.request = request.name,
                                      .device_class = request.device_class,
                                      .device = {kTestDriver, device.substr(0, device.rfind('-')), device}}},
                         .nodes = std::vector{term_of("metadata.name:In:" + node)}});
  };
  apply_words({{"wants", [&](const auto& text) { claim.requests = device_requests_of(text); }},
               {"allocated", allocate},
               {"unsupported", [&](const auto& what) { claim.requests.edit().unsupported = what; }}},
              words);
  cluster.put_device(std::move(claim));
}

}  // namespace

DeviceRequests device_requests_of(const std::string& text) {
  DeviceRequests claim;
  for (const std::string& request : Words(absl::StrSplit(text, '+'))) {
    const Words alternatives = absl::StrSplit(request, '|');
    std::vector<DeviceAlternative> parsed;
    for (const std::string& alternative : alternatives) {
      const std::string suffix = alternatives.size() == 1 ? "" : fmt::format("/{}", parsed.size());
      parsed.push_back(alternative_of(alternative, fmt::format("r{}{}", claim.requests.size(), suffix), claim));
    }
    claim.requests.push_back(std::move(parsed));
  }
  return claim;
}

bool put_device_object(TestCluster& cluster, const std::string& kind, const std::string& name, const Words& words) {
  if (kind == "slice") cluster.put_device(slice_of(name, words));
  if (kind == "resourceclaim") put_claim(cluster, name, words);
  if (kind != "deviceclass") return kind == "slice" || kind == "resourceclaim";
  DeviceClassSpec spec{.key = name, .selectors = {attribute_is("kind", name)}};
  apply_words({{"serves", [&](const auto& resource) { spec.extended_resource = resource; }},
               {"cel", [&](const auto& expression) { spec.selectors = {expression}; }}},
              words);
  cluster.put_device(std::move(spec));
  return true;
}

bool remove_device_object(TestCluster& cluster, const std::string& kind, const std::string& name) {
  if (kind == "slice") cluster.remove_device(Source::ResourceSlices, name);
  if (kind == "deviceclass") cluster.remove_device(Source::DeviceClasses, name);
  if (kind == "resourceclaim") cluster.remove_device(Source::ResourceClaims, claim_key(name));
  return kind == "slice" || kind == "deviceclass" || kind == "resourceclaim";
}

Setters device_setters(PodSpec& pod) {
  // A template's entry is named after its requests, from which TestCluster makes the claim.
  return {{"devices",
           [&](const auto& text) { pod.devices.edit().claims.push_back({.entry = text, .from_template = true}); }},
          {"uses", [&](const auto& name) { pod.devices.edit().claims.push_back({.entry = name, .name = name}); }}};
}

std::string label_of_claim(const std::string& key) {
  const std::string name = key.substr(key.find('/') + 1);
  if (name.starts_with("tg-")) return "placeholder";
  return name.substr(0, std::min(name.find('.'), name.find("-extended-resources")));
}

}  // namespace alicorn::test
