#pragma once

#include <string>

namespace alicorn::kube {

// A set of objects on the API server.
struct Resource {
  std::string group;  // Empty for the core group.
  std::string version = "v1";
  std::string plural;
  std::string subresource;
  std::string namespace_name;  // Empty means all namespaces.
  std::string name;            // Empty means all objects.

  // Where the objects are listed: "/apis/policy/v1/poddisruptionbudgets".
  std::string collection_path() const;
  // Names the objects as RBAC does: "pods/binding", "events.events.k8s.io", `configmaps "x" in the namespace y`.
  std::string label() const;
};

}  // namespace alicorn::kube
