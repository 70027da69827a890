#pragma once

#include <expected>
#include <functional>
#include <utility>

#include "certificates/rotation.h"
#include "config/admission_settings.h"
#include "http/server.h"
#include "kube/object_store.h"
#include "kube/sync_error.h"
#include "webhook/address.h"

namespace alicorn::webhook {

// Reconciles three things: the authorities in the Secret, this replica's certificate, and the two registrations. Every
// replica does so, with no leader. The Secret is the source of truth, and each write is conditional on what was read.
class Reconciler {
 public:
  using Outcome = std::expected<void, kube::SyncError>;
  using Install = std::function<Outcome(const http::TlsIdentity&)>;

  // `install` gives the server a certificate. Nothing is registered until it has succeeded once.
  explicit Reconciler(Install install) : install_(std::move(install)) {}

  // Reconciles once, and writes nothing if all is up to date. It may take seconds.
  Outcome run(const kube::ObjectStore& store, const Address& address, const AdmissionSettings& settings);

  void discard_certificate() { certificate_.discard(); }

 private:
  Outcome attempt(const kube::ObjectStore& store, const Address& address, const AdmissionSettings& settings);
  Outcome renew_certificate(const certificates::Authorities& authorities, const Address& address, Instant now);

  Install install_;
  certificates::ServerCertificate certificate_;
  bool warned_of_open_hooks_ = false;
};

}  // namespace alicorn::webhook
