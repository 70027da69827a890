#pragma once

#include <cstdint>
#include <expected>
#include <string_view>

#include "codec/encode.h"
#include "model/effects.h"

// The API server keeps a driver's parameters as their author's bytes, and a write in JSON respells them. Where they are
// immutable, it then refuses the write. Protobuf carries the bytes unchanged, so such a claim is read, edited and put
// back in that.
namespace alicorn::codec {

constexpr std::string_view kProtobufType = "application/vnd.kubernetes.protobuf";

enum class ClaimEditError : std::uint8_t {
  Malformed,
  OtherVersion,  // The claim is not of the version on which the effect is conditional.
};

// The request whose answer, in kProtobufType, is edited.
ApiWrite encode_read(const ResourceClaimSpec& claim);

// Each returns the PUT that has the effect. `stored` may be any bytes.
std::expected<ApiWrite, ClaimEditError> encode_edit(const ProtectClaim& protection, std::string_view stored);
// Only the consumers are changed.
std::expected<ApiWrite, ClaimEditError> encode_edit(const SetClaimStatus& update, std::string_view stored);

}  // namespace alicorn::codec
