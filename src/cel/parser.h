#pragma once

#include <expected>
#include <span>

#include "cel/lexer.h"
#include "cel/node.h"
#include "cel/problem.h"

namespace alicorn::cel {

// The tree is at most limits::kExpressionDepth deep, so whatever walks it may recurse.
std::expected<Node, Problem> parse(std::span<const Token> tokens);

}  // namespace alicorn::cel
