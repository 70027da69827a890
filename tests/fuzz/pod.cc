#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <variant>

#include "base/check.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "codec/encode.h"
#include "codec/gang_policy.h"
#include "codec/task_groups.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

PodSpecPtr pod_in(std::string_view json) {
  const auto fact = decode_json(json, [](const auto& root) { return codec::decode_pod(root, {}); });
  const auto* seen = fact ? std::get_if<PodSeen>(&*fact) : nullptr;
  return seen == nullptr ? nullptr : seen->spec;
}

void check_gang(const std::shared_ptr<const GangSpec>& gang, const PodSpecPtr& owner) {
  std::set<std::string_view> names;
  ResourceMap total;
  for (std::size_t index = 0; index < gang->groups.size(); ++index) {
    const TaskGroupSpec& group = gang->groups[index];
    check(names.insert(group.name).second, "no two task groups have one name");
    check(is_size_of_one_pod(group.size), "a member asks for one pod, and for positive amounts");
    if (group.members == 0) continue;
    for (const auto& [resource, amount] : group.size) total[resource] += amount * group.members;

    const CreatePlaceholder create = {.name = "p", .owner = owner, .gang = gang, .group = index, .declared_by = owner};
    const PodSpecPtr placeholder = pod_in(codec::encode(create, {}).body);
    check(placeholder != nullptr && placeholder->ours, "a placeholder is a pod of ours");
    check(placeholder->membership->placeholder && placeholder->membership->task_group == group.name,
          "a placeholder belongs to its task group");
    if (group.quantities.contains(kVcore)) continue;  // Our name for cpu, which the API server refuses.
    check(placeholder->requests == group.size, "a placeholder has a member's size");
  }
  check(gang->members > 0 && total[kPods] == gang->members && total == gang->total, "a gang is the sum of its groups");
}

void check_devices_and_preferences(const PodSpec& pod) {
  for (const PodClaim& claim : pod.devices->claims) {
    check(claim.from_template || !claim.name.empty(), "a claim has a name, or will get one");
  }
  for (const ExtendedRequest& request : pod.devices->extended) {
    check(pod.ours && request.count > 0, "only our pods ask for extended resources, and for positive amounts");
  }
  const PreferencesSpec& preferences = pod.preferences;
  check(preferences.pods.size() + preferences.spread.size() <= limits::kPreferredTerms, "preferences are bounded");
  for (const auto& [weight, term] : preferences.nodes) check(weight >= 1 && weight <= 100, "a weight is 1 to 100");
}

}  // namespace

bool feed_pod(std::string_view input) {
  const PodSpecPtr pod = pod_in(input);
  if (pod == nullptr) return false;
  check(is_size_of_one_pod(pod->requests), "a pod asks for one pod, and for positive amounts");
  check(pod->grace_period >= Duration(), "a grace period is not negative");
  check(!pod->deleting || pod->deleted_at >= pod->created, "a pod is deleted after it is created");
  check_devices_and_preferences(*pod);
  if (!pod->ours) return true;

  const Membership& membership = pod->membership;
  check(is_message(membership.application_id) && is_message(membership.user.name),
        "a pod has an application and a user");
  check(
      std::ranges::all_of(membership.warnings, is_message) && std::ranges::all_of(membership.gang_warnings, is_message),
      "a warning has a message");
  check(!membership.placeholder || !membership.task_group.empty(), "a placeholder has a task group");
  if (membership.gang) check_gang(membership.gang, pod);
  return true;
}

// Both annotations of a gang.
bool feed_task_groups(std::string_view input) {
  if (!simdjson::validate_utf8(input)) return false;  // An annotation comes out of JSON.
  const codec::GangPolicy policy = codec::parse_gang_policy(input);
  check(policy.timeout > Duration(), "a gang has time to form");
  check(std::ranges::all_of(policy.warnings, is_message), "a warning has a message");

  const auto gang = codec::parse_task_groups(input);
  if (!gang) {
    check(is_message(gang.error()), "a refusal has a message");
    return policy.warnings.empty();
  }
  static const PodSpecPtr owner = pod_in(R"({"metadata": {"name": "a"}, "spec": {"schedulerName": "yunikorn"}})");
  if (*gang) check_gang(std::make_shared<const GangSpec>(**gang), owner);
  return true;
}

}  // namespace alicorn::fuzz
