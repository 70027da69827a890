#include "cel/selector.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "cel/evaluator.h"
#include "cel/lexer.h"
#include "cel/parser.h"
#include "cel/resolver.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

std::unexpected<std::string> refusal(const Problem& problem, std::string_view expression) {
  const std::string_view before = expression.substr(0, problem.offset);
  const std::string_view line = before.substr(before.rfind('\n') + 1);
  return std::unexpected(fmt::format("{} at line {}, column {}", problem.cause, std::ranges::count(before, '\n') + 1,
                                     count_characters(line) + 1));
}

}  // namespace

Selector::Selector(std::shared_ptr<const Node> root) : root_(std::move(root)) {}

std::expected<Selector, std::string> Selector::compile(std::string_view expression, std::uint64_t regex_steps) {
  if (expression.size() > limits::kExpressionBytes) {
    return std::unexpected(fmt::format("the expression is longer than {} bytes", limits::kExpressionBytes));
  }
  if (!is_utf8(expression)) return std::unexpected("the expression is not UTF-8");
  const auto tokens = split_into_tokens(expression);
  if (!tokens) return refusal(tokens.error(), expression);
  auto root = parse(*tokens);
  if (!root) return refusal(root.error(), expression);
  if (const auto problem = resolve(*root, regex_steps)) return refusal(*problem, expression);
  return Selector(std::make_shared<const Node>(std::move(*root)));
}

Verdict Selector::evaluate(const Device& device, std::uint64_t max_steps) const {
  Budget budget(max_steps);
  const Value result = evaluate_tree(*root_, Value::of_map(device.fields_), budget);
  if (budget.exhausted()) {
    return {std::unexpected(fmt::format("the expression takes more than {} steps", max_steps)), budget.spent()};
  }
  if (!result.is(Kind::Bool)) return {std::unexpected(wrong_kind(Kind::Bool, result).text()), budget.spent()};
  return {result.as_bool(), budget.spent()};
}

}  // namespace alicorn::cel
