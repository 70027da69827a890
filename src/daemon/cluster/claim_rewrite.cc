#include "daemon/cluster/claim_rewrite.h"

#include <utility>
#include <variant>

#include "codec/claim_protobuf.h"
#include "daemon/cluster/write_outcome.h"

namespace alicorn::cluster {

const ResourceClaimSpec* claim_to_rewrite(const Write& write, const kube::Response& response) {
  // The first copy of a resent write may yet land, which only the outcome Unclear tells the engine.
  if (response.status != kube::status::kUnprocessable || response.resent || is_denied_by_webhook(response) ||
      !response.body.contains("field is immutable")) {
    return nullptr;
  }
  if (const auto* protection = std::get_if<ProtectClaim>(&write)) return protection->claim.get();
  const auto* update = std::get_if<SetClaimStatus>(&write);
  return update != nullptr && !update->allocation && !update->deallocates ? update->claim.get() : nullptr;
}

std::expected<codec::ApiWrite, kube::Response> rewrite_of(const Write& write, kube::Response read) {
  if (!read.ok()) {
    // A read changes nothing, however often it was sent. The server's words are in protobuf too.
    read.sent = read.resent = false;
    read.body = "the claim could not be read, to be edited in protobuf";
    return std::unexpected(std::move(read));
  }
  const auto* protection = std::get_if<ProtectClaim>(&write);
  auto put = protection != nullptr ? codec::encode_edit(*protection, read.body)
                                   : codec::encode_edit(std::get<SetClaimStatus>(write), read.body);
  if (put) return *std::move(put);
  if (put.error() == codec::ClaimEditError::OtherVersion) {
    return std::unexpected(kube::Response{.status = kube::status::kConflict, .body = "the claim has been modified"});
  }
  return std::unexpected(kube::Response{
      .status = kube::status::kUnprocessable,
      .body = "the claim's opaque parameters cannot be kept as they are in JSON, and the server did not send it in "
              "protobuf. Create it anew with kubectl, which respells them."});
}

}  // namespace alicorn::cluster
