#pragma once

#include <compare>
#include <optional>
#include <string_view>
#include <utility>

#include "model/pod.h"

namespace alicorn {

// What makes pods one application. The namespace is part of it, since any tenant can write any ID on a pod. Pods that
// name no application have not asked to be together, so they are together only if they have one user and one queue.
// A pod group is an application by itself. An identity refers to the pod that it was made from.
struct ApplicationIdentity {
  std::string_view namespace_name;
  std::string_view id;
  std::string_view queue;
  std::string_view user;
  std::optional<PodGroupApi> pod_group;

  static ApplicationIdentity of(const PodGroupKey& group) {
    return {.namespace_name = group.namespace_name, .id = group.name, .pod_group = group.api};
  }

  static ApplicationIdentity of(const PodSpec& pod) {
    const Membership& membership = pod.membership;
    if (membership.pod_group) {
      return {.namespace_name = pod.namespace_name,
              .id = membership.application_id,
              .pod_group = membership.pod_group->api};
    }
    if (!membership.shares_generated_id) return {.namespace_name = pod.namespace_name, .id = membership.application_id};
    return {.namespace_name = pod.namespace_name,
            .id = membership.application_id,
            .queue = membership.queue,
            .user = membership.user.name};
  }

  // A placeholder names no user, so this is all that it says of its application.
  ApplicationIdentity without_user() const {
    return {.namespace_name = namespace_name, .id = id, .queue = queue, .pod_group = pod_group};
  }

  auto operator<=>(const ApplicationIdentity&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ApplicationIdentity& v) {
    return Hash::combine(std::move(hash), v.namespace_name, v.id, v.queue, v.user, v.pod_group);
  }
};

}  // namespace alicorn
