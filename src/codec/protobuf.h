#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// As much of protobuf's wire format as it takes to change some fields of a message and copy the others.
namespace alicorn::codec::protobuf {

// It points into its message.
struct Field {
  std::uint64_t number = 0;
  std::string_view whole;                   // With its tag.
  std::optional<std::string_view> content;  // Only for a string or a message.
};
using Fields = std::vector<Field>;

// Returns nullopt if the bytes are no message.
std::optional<Fields> fields_of(std::string_view message);
// Returns an empty string if the field is absent, and nullopt if it is repeated or is a number.
std::optional<std::string_view> content_of(const Fields& fields, std::uint64_t number);

// Encodes a string or a message.
std::string field(std::uint64_t number, std::string_view content);
// Returns the message with `encoded` in place of all its fields of that number.
std::string with_replaced(const Fields& fields, std::uint64_t number, std::string_view encoded);

}  // namespace alicorn::codec::protobuf
