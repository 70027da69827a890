#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <utility>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/peer_rules.h"
#include "codec/pod_group_link.h"
#include "codec/pod_limits.h"
#include "codec/resources.h"
#include "codec/run_limit.h"
#include "codec/text.h"
#include "json/json.h"

namespace alicorn::codec {
namespace {

// Reads the fields of one PodGroup, and keeps the first fault among them.
class PodGroupReader {
 public:
  explicit PodGroupReader(PodGroupSpec& group) : group_(group) {}

  void read_minimum(Json spec) {
    group_.minimum = count_in(spec["minMember"], "spec.minMember");
    group_.min_resources = min_resources_in(spec["minResources"]);
  }

  void read_volcano_fields(Json spec) {
    // The CRD fills in `default`, which says nothing of our queues.
    if (const std::string_view queue = spec["queue"].text(); queue != "default") {
      group_.queue = cut_to(queue, limits::kQueuePathBytes);
    }
    read_roles(spec["minTaskMember"]);
    group_.topology = topology_in(spec["networkTopology"], "spec.networkTopology");
    for (const Json policy : spec["subGroupPolicy"].items()) read_sub_group(policy);
  }

 private:
  void refuse(std::string_view field, std::string_view cause, std::string_view fix) {
    if (!group_.fault.empty()) return;
    group_.fault = fmt::format("In the PodGroup {}, {} {}. {}.", group_.key.name, field, cause, fix);
  }

  bool has_room_for_more(std::size_t count, std::size_t most, std::string_view field) {
    if (count >= most) refuse(field, fmt::format("has more than {} entries", most), "Remove some");
    return count < most;
  }

  std::int64_t count_in(Json value, std::string_view field) {
    if (!value || value.int32() >= 0) return value.int32().value_or(0);
    refuse(field, "is not a count", "Write a whole number that is not negative, without quotes");
    return 0;
  }

  ResourceMap min_resources_in(Json amounts) {
    ResourceMap resources;
    if (amounts && !amounts.is_object())
      refuse("spec.minResources", "is not a map", "Write it as in a container's requests");
    for (const auto [name, quantity] : amounts.fields()) {
      // Volcano's Job controller repeats each amount under the names that a ResourceQuota uses.
      if (name.starts_with("requests.") || name.starts_with("limits.") || name.starts_with("count/")) continue;
      if (!has_room_for_more(resources.size(), limits::kResourceNames, "spec.minResources")) break;
      const std::optional<Amount> amount = name.size() <= limits::kNameBytes ? amount_of(name, quantity) : std::nullopt;
      if (amount < 0) {
        refuse("spec.minResources", fmt::format("has no valid amount for {}", excerpt(name)),
               "Write a quantity such as 500m or 8Gi");
      }
      if (amount > 0) resources[std::string(resource_name(name))] = *amount;
    }
    return resources;
  }

  void read_roles(Json minimums) {
    std::int64_t sum = 0;
    for (const auto [role, value] : minimums.fields()) {
      if (!has_room_for_more(group_.minimum_by_role.size(), limits::kTaskGroups, "spec.minTaskMember")) break;
      const std::int64_t count = count_in(value, "an entry of spec.minTaskMember");
      if (count != 0) group_.minimum_by_role[std::string(cut_to(role, limits::kNameBytes))] = count;
      sum += count;
    }
    // Volcano's Job controller lists every task's replicas, whatever its minimum. Volcano then ignores them too.
    if (sum > group_.minimum) group_.minimum_by_role = {};
  }

  TopologyRequest topology_in(Json topology, std::string_view field) {
    if (!topology) return {};
    const std::string_view mode = topology["mode"].text();
    const std::string_view name = topology["highestTierName"].text();
    const Json tier = topology["highestTierAllowed"];
    if (!topology.is_object() || (!mode.empty() && mode != "hard" && mode != "soft")) {
      refuse(field, "has no valid mode", "Write hard or soft");
    } else if (name.empty() ? tier && tier.int32() < 1 : !is_label_key(name)) {
      refuse(field, "names no valid tier", "Give highestTierAllowed from 1 up, or a node label as highestTierName");
    } else {
      const TopologyLevel level{.label = std::string(name), .tier = name.empty() ? tier.int32().value_or(1) : 0};
      return mode == "soft" ? TopologyRequest{.preferred = level} : TopologyRequest{.required = level};
    }
    return {};
  }

  void read_sub_group(Json policy) {
    constexpr std::string_view kField = "spec.subGroupPolicy";
    if (!policy["networkTopology"] || !has_room_for_more(group_.sub_groups.size(), limits::kTaskGroups, kField)) return;
    SubGroupPolicy read{.size = std::max(policy["subGroupSize"].int32().value_or(1), 1),
                        .topology = topology_in(policy["networkTopology"], "a networkTopology of spec.subGroupPolicy")};
    if (policy["labelSelector"]) read.selector = within_limits(label_selector_of(policy["labelSelector"]));
    for (const Json key : policy["matchLabelKeys"].items()) {
      if (!has_room_for_more(read.label_keys.size(), limits::kSubGroupLabelKeys, "a list of matchLabelKeys")) break;
      read.label_keys.emplace_back(cut_to(key.text(), limits::kNameBytes));
    }
    group_.sub_groups.push_back(std::move(read));
  }

  PodGroupSpec& group_;
};

std::int64_t pods_wanted_by(Json job) {
  const Json spec = job["spec"];
  if (spec["suspend"].is_true() || job["metadata"]["deletionTimestamp"]) return 0;
  for (const Json condition : job["status"]["conditions"].items()) {
    const std::string_view type = condition["type"].text();
    const bool ends = type == "Complete" || type == "Failed" || type == "FailureTarget" || type == "SuccessCriteriaMet";
    if (ends && condition["status"].text() == "True") return 0;
  }
  const std::int64_t parallelism = std::max(spec["parallelism"].int32().value_or(1), 0);
  const std::int64_t succeeded = job["status"]["succeeded"].int32().value_or(0);
  // Without a count of completions, a Job creates no pod after its first success.
  const std::int64_t completions = spec["completions"].int32().value_or(static_cast<std::int32_t>(parallelism));
  return std::clamp<std::int64_t>(completions - succeeded, 0, parallelism);
}

}  // namespace

PodGroupSpec decode_pod_group(PodGroupApi api, const simdjson::dom::element& pod_group) {
  const Json object(pod_group);
  const Json metadata = object["metadata"];
  PodGroupSpec group{
      .key = {.api = api, .namespace_name = metadata["namespace"].string(), .name = metadata["name"].string()},
      .uid = metadata["uid"].string(),
      .was_edited = metadata["generation"].integer() > 1};
  PodGroupReader reader(group);
  reader.read_minimum(object["spec"]);
  if (api != PodGroupApi::Volcano) return group;
  reader.read_volcano_fields(object["spec"]);
  group.phase = cut_to(object["status"]["phase"].text(), limits::kNameBytes);
  return group;
}

Fact decode_job(const simdjson::dom::element& job) {
  const Json object(job);
  const Json metadata = object["metadata"];
  std::optional<PodGroupKey> group =
      group_named_in(object["spec"]["template"]["metadata"], metadata["namespace"].text());
  std::vector<std::string> warnings;
  const std::optional<Duration> run_limit = run_limit_of(metadata, object["spec"], warnings);
  if (!group && !run_limit && warnings.empty()) return decode_deleted_job(job);

  const std::optional<Duration> active_deadline = active_deadline_of(object["spec"]);
  const std::optional<Instant> started = object["status"]["startTime"].instant();
  return JobSeen{std::make_shared<const JobSpec>(
      JobSpec{.namespace_name = metadata["namespace"].string(),
              .name = metadata["name"].string(),
              .group = std::move(group),
              .wanted = pods_wanted_by(object),
              .succeeded = std::max(object["status"]["succeeded"].int32().value_or(0), 0),
              .run_limit = run_limit,
              .deadline = active_deadline && started ? *started + *active_deadline : kNever,
              .warnings = std::move(warnings)})};
}

JobGone decode_deleted_job(const simdjson::dom::element& job) {
  const Json metadata = Json(job)["metadata"];
  return {.namespace_name = metadata["namespace"].string(), .name = metadata["name"].string()};
}

}  // namespace alicorn::codec
