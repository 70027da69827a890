#include "codec/claim_protobuf.h"

#include <optional>
#include <string>
#include <utility>

#include "codec/api_write.h"
#include "codec/protobuf.h"

namespace alicorn::codec {
namespace {

constexpr std::string_view kProtobufMagic("k8s\0", 4);

// Field numbers, each named after its message.
constexpr std::uint64_t kEnvelopeObject = 2;
constexpr std::uint64_t kClaimMetadata = 1;
constexpr std::uint64_t kClaimStatus = 3;
constexpr std::uint64_t kMetadataVersion = 6;
constexpr std::uint64_t kMetadataFinalizer = 14;
constexpr std::uint64_t kStatusConsumer = 2;
constexpr std::uint64_t kConsumerApiGroup = 1;
constexpr std::uint64_t kConsumerResource = 3;
constexpr std::uint64_t kConsumerName = 4;
constexpr std::uint64_t kConsumerUid = 5;

std::optional<protobuf::Fields> message_in(const std::optional<protobuf::Fields>& outer, std::uint64_t number) {
  const auto content = outer ? protobuf::content_of(*outer, number) : std::nullopt;
  return content ? protobuf::fields_of(*content) : std::nullopt;
}

// New content for a repeated field of one part of a claim.
struct ClaimEdit {
  std::uint64_t part;
  std::uint64_t list;
  std::string encoded;
  std::string_view subresource;
};

std::expected<ApiWrite, ClaimEditError> put_edited(const ResourceClaimSpec& known, std::string_view stored,
                                                   const ClaimEdit& edit) {
  if (!stored.starts_with(kProtobufMagic)) return std::unexpected(ClaimEditError::Malformed);
  const auto envelope = protobuf::fields_of(stored.substr(kProtobufMagic.size()));
  const auto claim = message_in(envelope, kEnvelopeObject);
  const auto metadata = message_in(claim, kClaimMetadata);
  const auto part = message_in(claim, edit.part);
  const auto version = metadata ? protobuf::content_of(*metadata, kMetadataVersion) : std::nullopt;
  // A PUT without a version would be unconditional.
  if (!part || !version || version->empty()) return std::unexpected(ClaimEditError::Malformed);
  if (*version != known.resource_version) return std::unexpected(ClaimEditError::OtherVersion);

  const std::string new_part = protobuf::with_replaced(*part, edit.list, edit.encoded);
  const std::string new_claim = protobuf::with_replaced(*claim, edit.part, protobuf::field(edit.part, new_part));
  const std::string new_envelope =
      protobuf::with_replaced(*envelope, kEnvelopeObject, protobuf::field(kEnvelopeObject, new_claim));
  return ApiWrite{.method = "PUT",
                  .path = claim_path(known).append(edit.subresource),
                  .content_type = kProtobufType,
                  .body = std::string(kProtobufMagic) + new_envelope};
}

}  // namespace

ApiWrite encode_read(const ResourceClaimSpec& claim) { return {.method = "GET", .path = claim_path(claim)}; }

std::expected<ApiWrite, ClaimEditError> encode_edit(const ProtectClaim& protection, std::string_view stored) {
  ClaimEdit edit{.part = kClaimMetadata, .list = kMetadataFinalizer};
  for (const std::string& finalizer : finalizers_after(protection)) {
    edit.encoded += protobuf::field(kMetadataFinalizer, finalizer);
  }
  return put_edited(*protection.claim, stored, edit);
}

std::expected<ApiWrite, ClaimEditError> encode_edit(const SetClaimStatus& update, std::string_view stored) {
  using protobuf::field;
  ClaimEdit edit{.part = kClaimStatus, .list = kStatusConsumer, .subresource = "/status"};
  for (const ClaimConsumer& consumer : update.consumers) {
    edit.encoded += field(kStatusConsumer, field(kConsumerApiGroup, consumer.api_group) +
                                               field(kConsumerResource, consumer.resource) +
                                               field(kConsumerName, consumer.name) + field(kConsumerUid, consumer.uid));
  }
  return put_edited(*update.claim, stored, edit);
}

}  // namespace alicorn::codec
