#pragma once

#include <expected>

#include "base/time.h"
#include "certificates/rotation.h"
#include "kube/object_store.h"

namespace alicorn::certificates {

// Reads the authorities from a Secret that exists, and first renews those that are due. Every replica may do so, since
// each write is conditional on what was read. The format is that of YuniKorn's webhook, and other entries are left
// alone. If `bundle_entry` is given, that entry gets both certificates, for clients.
std::expected<Authorities, kube::SyncError> reconcile_authorities(const kube::ObjectStore& store,
                                                                  const kube::Resource& secret, Instant now,
                                                                  std::string_view bundle_entry = "");

}  // namespace alicorn::certificates
