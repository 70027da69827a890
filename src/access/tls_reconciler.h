#pragma once

#include <expected>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "certificates/rotation.h"
#include "http/server.h"
#include "kube/object_store.h"

namespace alicorn::access {

// Describes the client certificates that the API server presents when it proxies a request.
struct FrontProxy {
  std::string authorities;                 // PEM. Empty if the cluster has none.
  std::vector<std::string> allowed_names;  // An empty list allows any name.
  bool vouches_for_uid = false;

  bool operator==(const FrontProxy&) const = default;
};

// The certificate that a replica presents, and the authorities that it trusts.
struct TlsTrust {
  std::string server_name;
  http::TlsIdentity identity;  // A standby also presents it as a client of the leader.
  std::string own_authorities;
  FrontProxy front_proxy;
};

// Reconciles the authorities in the Secret, this replica's certificate, and the APIService's caBundle. Every replica
// does so, with no leader. The chart creates the APIService, so that Helm also removes it.
class TlsReconciler {
 public:
  using Outcome = std::expected<void, kube::SyncError>;
  using Install = std::function<Outcome(const TlsTrust&)>;

  // `install` is called whenever something has changed.
  TlsReconciler(std::string namespace_name, Install install);

  // Reconciles once, and writes nothing if all is up to date. It may take seconds.
  Outcome run(const kube::ObjectStore& store);

 private:
  Outcome install_if_changed(const certificates::Authorities& authorities, FrontProxy front_proxy, Instant now);
  Outcome reconcile_api_service(const kube::ObjectStore& store, boost::json::object present) const;

  const std::string namespace_name_;
  const Install install_;
  certificates::ServerCertificate certificate_;
  TlsTrust trust_;
};

}  // namespace alicorn::access
