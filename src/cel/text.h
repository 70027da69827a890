#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// CEL counts and indexes a string by code point. Only is_utf8 needs its text to be well formed.
namespace alicorn::cel {

bool is_utf8(std::string_view text);

// False for a surrogate, and for what lies beyond Unicode.
bool append_code_point(std::string& text, char32_t code_point);

std::size_t count_characters(std::string_view text);

// The offset after the character at `offset`. At the end of the text that is one more than its size.
std::size_t next_character(std::string_view text, std::size_t offset);

// The index after the last character has an offset too.
std::optional<std::size_t> offset_of_character(std::string_view text, std::int64_t index);

// A tenant's text for a message: quoted, short and printable.
std::string excerpt(std::string_view text);

}  // namespace alicorn::cel
