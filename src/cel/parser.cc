#include "cel/parser.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <utility>

#include "cel/limits.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

struct BinaryOperator {
  std::string_view symbol;
  int precedence = 0;
  Form form = Form::Call;
};

constexpr auto kBinaryOperators = std::to_array<BinaryOperator>({
    {"||", 1, Form::Or},
    {"&&", 2, Form::And},
    {"==", 3},
    {"!=", 3},
    {"<", 3},
    {"<=", 3},
    {">", 3},
    {">=", 3},
    {"in", 3},
    {"+", 4},
    {"-", 4},
    {"*", 5},
    {"/", 5},
    {"%", 5},
});

// After the first problem the parser sees only End, so every rule returns without a check of its own.
class Parser {
 public:
  explicit Parser(std::span<const Token> tokens) : tokens_(tokens) {}

  std::expected<Node, Problem> parse_all() {
    Node root = expression();
    if (peek().kind != TokenKind::End) fail_expecting("an operator");
    if (problem_) return std::unexpected(*problem_);
    return root;
  }

 private:
  const Token& peek(std::size_t ahead = 0) const {
    return problem_ || at_ + ahead >= tokens_.size() ? tokens_.back() : tokens_[at_ + ahead];
  }

  bool sees(std::string_view symbol) const { return peek().kind == TokenKind::Symbol && peek().text == symbol; }

  bool take(std::string_view symbol) {
    if (!sees(symbol)) return false;
    ++at_;
    return true;
  }

  void fail(std::string cause) {
    if (!problem_) problem_ = Problem{.cause = std::move(cause), .offset = peek().offset};
  }

  void fail_expecting(std::string_view what) {
    fail(fmt::format("expected {} but found {}", what,
                     peek().kind == TokenKind::End ? "the end" : excerpt(peek().text)));
  }

  void check_depth(int depth) {
    if (depth <= limits::kExpressionDepth) return;
    fail(fmt::format("the expression is nested more than {} levels deep", limits::kExpressionDepth));
  }

  void expect(std::string_view symbol) {
    if (!take(symbol)) fail_expecting(excerpt(symbol));
  }

  Node start(Form form) const { return {.form = form, .offset = peek().offset}; }

  void adopt(Node& parent, Node&& child) {
    parent.depth = std::max(parent.depth, child.depth + 1);
    check_depth(parent.depth);
    parent.children.push_back(std::move(child));
  }

  // Makes `node` the first child of `parent`, which takes its place.
  void wrap(Node& node, Node&& parent) {
    adopt(parent, std::move(node));
    node = std::move(parent);
  }

  Node expression() {
    check_depth(++nesting_);
    Node node = binary(1);
    if (take("?")) {
      wrap(node, start(Form::Conditional));
      adopt(node, binary(1));
      expect(":");
      adopt(node, expression());
    }
    --nesting_;
    return node;
  }

  Node binary(int least_precedence) {
    Node node = unary();
    while (true) {
      const auto* found =
          std::ranges::find_if(kBinaryOperators, [this](const auto& known) { return sees(known.symbol); });
      if (found == kBinaryOperators.end() || found->precedence < least_precedence) return node;
      if (found->form == Form::Call || found->form != node.form) wrap(node, start(found->form));
      node.name = found->symbol;
      ++at_;
      adopt(node, binary(found->precedence + 1));
    }
  }

  bool sees_negative_number() const {
    return sees("-") && (peek(1).kind == TokenKind::Integer || peek(1).value.is(Kind::Double));
  }

  Node unary() {
    const std::string_view symbol = sees("!") ? "!" : "-";
    const std::size_t offset = peek().offset;
    bool applies = false;
    if (!sees_negative_number()) {
      while (take(symbol)) applies = !applies;
    }
    Node node = primary();
    while (sees(".") || sees("[")) take(".") ? field_or_method(node) : index(node);
    if (applies) wrap(node, {.form = Form::Call, .offset = offset, .name = std::string(symbol)});
    return node;
  }

  void field_or_method(Node& node) {
    const bool optional = take("?");
    wrap(node, start(Form::Field));
    node.name = name();
    if (!optional && take("(")) {
      node.form = Form::Method;
      arguments(node);
      return;
    }
    node.access = optional ? Access::Optional : Access::Required;
    adopt(node, {.value = Value::of_string(node.name)});
  }

  void index(Node& node) {
    wrap(node, start(Form::Index));
    expect("[");
    node.access = take("?") ? Access::Optional : Access::Required;
    adopt(node, expression());
    expect("]");
  }

  std::string name() {
    if (peek().kind == TokenKind::Name) return std::string(tokens_[at_++].text);
    fail_expecting("a name");
    return {};
  }

  void arguments(Node& call) {
    if (take(")")) return;
    adopt(call, expression());
    while (take(",")) adopt(call, expression());
    expect(")");
  }

  Node primary() {
    if (take("(")) return parenthesised();
    if (take("[")) return collection(Form::List, "]");
    if (take("{")) return collection(Form::Map, "}");
    if (take(".") || peek().kind == TokenKind::Name) return variable_or_call();
    return literal();
  }

  Node parenthesised() {
    Node node = expression();
    expect(")");
    return node;
  }

  Node variable_or_call() {
    Node node = start(Form::Variable);
    node.name = name();
    if (take("(")) {
      node.form = Form::Call;
      arguments(node);
    }
    return node;
  }

  Node collection(Form form, std::string_view closing) {
    Node node = start(form);
    // The grammar allows a comma after no element too.
    const bool empty = take(",");
    while (!empty && !sees(closing)) {
      const bool optional = take("?");
      adopt(node, expression());
      if (form == Form::Map) {
        expect(":");
        adopt(node, expression());
      }
      node.children.back().optional_element = optional;
      if (!take(",")) break;
    }
    expect(closing);
    return node;
  }

  Node literal() {
    Node node = start(Form::Literal);
    const bool negative = sees_negative_number() && take("-");
    const Value& value = peek().value;
    if (peek().kind == TokenKind::Integer) {
      const std::uint64_t most = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
      if (value.as_uint() > most) fail("the number is too large");
      node.value = Value::of_int(static_cast<std::int64_t>(negative ? -value.as_uint() : value.as_uint()));
    } else if (peek().kind == TokenKind::Literal) {
      node.value = negative ? Value::of_double(-value.as_double()) : value;
    } else {
      fail_expecting("a value");
    }
    ++at_;
    return node;
  }

  std::span<const Token> tokens_;
  std::size_t at_ = 0;
  int nesting_ = 0;
  std::optional<Problem> problem_;
};

}  // namespace

std::expected<Node, Problem> parse(std::span<const Token> tokens) { return Parser(tokens).parse_all(); }

}  // namespace alicorn::cel
