#pragma once

#include <compare>
#include <string_view>
#include <utility>

#include "model/pod.h"

namespace alicorn {

// What makes pods one application. The namespace is part of it, since any tenant can write any ID on a pod. Pods that
// name no application have not asked to be together, so they are together only if they have one user and one queue.
// An identity refers to the pod that it was made from.
struct ApplicationIdentity {
  std::string_view namespace_name;
  std::string_view id;
  std::string_view queue;
  std::string_view user;

  static ApplicationIdentity of(const PodSpec& pod) {
    const Membership& membership = pod.membership;
    if (!membership.shares_generated_id) return {.namespace_name = pod.namespace_name, .id = membership.application_id};
    return {.namespace_name = pod.namespace_name,
            .id = membership.application_id,
            .queue = membership.queue,
            .user = membership.user.name};
  }

  // A placeholder names no user, so this is all that it says of its application.
  ApplicationIdentity without_user() const { return {.namespace_name = namespace_name, .id = id, .queue = queue}; }

  auto operator<=>(const ApplicationIdentity&) const = default;

  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const ApplicationIdentity& v) {
    return Hash::combine(std::move(hash), v.namespace_name, v.id, v.queue, v.user);
  }
};

}  // namespace alicorn
