#pragma once

#include <cstddef>
#include <cstdint>
#include <expected>
#include <string_view>
#include <vector>

#include "cel/problem.h"
#include "cel/value.h"

namespace alicorn::cel {

// An Integer is apart from the other literals since its range depends on the sign before it.
enum class TokenKind : std::uint8_t { Name, Symbol, Integer, Literal, End };

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;
  std::size_t offset = 0;
  Value value;  // Of a Literal, or of an Integer as a uint.
};

// The last token is End.
std::expected<std::vector<Token>, Problem> split_into_tokens(std::string_view expression);

}  // namespace alicorn::cel
