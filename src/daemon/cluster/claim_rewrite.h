#pragma once

#include <expected>

#include "codec/encode.h"
#include "daemon/cluster/write_queue.h"
#include "kube/request.h"

// The steps by which a write to a ResourceClaim is repeated in protobuf. codec/claim_protobuf.h says why.
namespace alicorn::cluster {

// Returns the claim to read if this answer to a write in JSON calls for that, or else null.
const ResourceClaimSpec* claim_to_rewrite(const Write& write, const kube::Response& response);

// Given the answer to that read, returns the PUT to send, or else the answer with which the write ends.
std::expected<codec::ApiWrite, kube::Response> rewrite_of(const Write& write, kube::Response read);

}  // namespace alicorn::cluster
