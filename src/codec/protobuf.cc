#include "codec/protobuf.h"

#include <utility>

namespace alicorn::codec::protobuf {
namespace {

enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };
constexpr unsigned kTypeBits = 3;
constexpr unsigned kVarintBits = 7;
constexpr std::uint64_t kMoreFollows = 1U << kVarintBits;

std::optional<std::uint64_t> take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0; shift < 64 && !bytes.empty(); shift += kVarintBits) {
    const std::uint64_t byte = static_cast<unsigned char>(bytes.front());
    bytes.remove_prefix(1);
    value |= (byte % kMoreFollows) << shift;
    if (byte < kMoreFollows) return value;
  }
  return std::nullopt;
}

void append_varint(std::uint64_t value, std::string& out) {
  for (; value >= kMoreFollows; value >>= kVarintBits) out += static_cast<char>(value % kMoreFollows + kMoreFollows);
  out += static_cast<char>(value);
}

// Takes what follows a tag up to the field's fixed part, and returns the size of that.
std::optional<std::uint64_t> take_size(WireType type, std::string_view& bytes) {
  switch (type) {
    case WireType::Varint: return take_varint(bytes) ? std::optional<std::uint64_t>(0) : std::nullopt;
    case WireType::Fixed64: return 8;
    case WireType::Delimited: return take_varint(bytes);
    case WireType::Fixed32: return 4;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Fields> fields_of(std::string_view message) {
  Fields fields;
  while (!message.empty()) {
    const std::string_view start = message;
    const std::optional<std::uint64_t> tag = take_varint(message);
    if (!tag || *tag >> kTypeBits == 0) return std::nullopt;
    const auto type = static_cast<WireType>(*tag % (1U << kTypeBits));
    const std::optional<std::uint64_t> size = take_size(type, message);
    if (!size || *size > message.size()) return std::nullopt;
    const auto content = type == WireType::Delimited ? std::optional(message.substr(0, *size)) : std::nullopt;
    message.remove_prefix(*size);
    fields.push_back(
        {.number = *tag >> kTypeBits, .whole = start.substr(0, start.size() - message.size()), .content = content});
  }
  return fields;
}

std::optional<std::string_view> content_of(const Fields& fields, std::uint64_t number) {
  const Field* found = nullptr;
  for (const Field& each : fields) {
    if (each.number != number) continue;
    if (found != nullptr) return std::nullopt;
    found = &each;
  }
  return found != nullptr ? found->content : "";
}

std::string field(std::uint64_t number, std::string_view content) {
  std::string out;
  append_varint(number << kTypeBits | static_cast<std::uint64_t>(WireType::Delimited), out);
  append_varint(content.size(), out);
  return out.append(content);
}

std::string with_replaced(const Fields& fields, std::uint64_t number, std::string_view encoded) {
  std::string out;
  for (const Field& each : fields) {
    if (each.number >= number) out += std::exchange(encoded, {});
    if (each.number != number) out += each.whole;
  }
  return out.append(encoded);
}

}  // namespace alicorn::codec::protobuf
