#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <expected>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "base/time.h"
#include "http/message.h"

namespace alicorn::api {

using NamespaceNames = std::set<std::string, std::less<>>;

// The namespaces in which somebody may list pods.
class VisibleNamespaces {
 public:
  static VisibleNamespaces all() { return VisibleNamespaces(true); }
  VisibleNamespaces() = default;

  void add(const std::string& name, Instant created) { created_[name] = created; }

  bool are_all() const { return all_; }
  // `created` is the creation time of a pod, or of an application's first pod, by the API server's clock. An object
  // that is older than its namespace is from an earlier namespace of that name, which may have been another tenant's.
  bool show(std::string_view name, Instant created = kNever) const {
    if (all_) return true;
    const auto found = created_.find(absl::string_view(name.data(), name.size()));
    return found != created_.end() && created >= found->second;
  }

 private:
  explicit VisibleNamespaces(bool all) : all_(all) {}

  bool all_ = false;
  absl::flat_hash_map<std::string, Instant> created_;
};

// A caller, and what Kubernetes lets them see.
struct Viewer {
  enum class Kind : std::uint8_t {
    Anonymous,
    Outsider,  // Has an identity, but not the right to use the scheduler's API.
    Tenant,
    Administrator,
  };
  using Namespaces = std::expected<VisibleNamespaces, http::Response>;

  // The viewer for a local caller, or for anybody if alicorn.rest.anonymous is set.
  static Viewer unrestricted() {
    return {.kind = Kind::Administrator, .lists_all_pods = true, .lists_nodes = true, .reads_named_metrics = true};
  }

  bool is_administrator() const { return kind == Kind::Administrator; }
  // Finds which of the namespaces that `gather` returns are visible. This may wait for the API server.
  Namespaces visible_among(const std::function<NamespaceNames()>& gather) const {
    return lists_all_pods ? VisibleNamespaces::all() : review_namespaces(gather());
  }

  Kind kind = Kind::Anonymous;
  std::string user;  // Empty if the caller has no identity.
  bool lists_all_pods = false;
  bool lists_nodes = false;
  bool reads_named_metrics = false;
  std::function<Namespaces(const NamespaceNames&)> review_namespaces = [](const NamespaceNames&) {
    return VisibleNamespaces();
  };
};

}  // namespace alicorn::api
