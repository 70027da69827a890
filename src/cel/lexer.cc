#include "cel/lexer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "cel/text.h"

namespace alicorn::cel {
namespace {

constexpr auto kSymbols =
    std::to_array<std::string_view>({"==", "!=", "<=", ">=", "&&", "||", "<", ">", "(", ")", "[", "]",
                                     "{",  "}",  ".",  ",",  "?",  ":",  "+", "-", "*", "/", "%", "!"});

// Reads one token at a time. A Literal whose value is an error says what is wrong at that place.
class Lexer {
 public:
  explicit Lexer(std::string_view expression) : expression_(expression) {}

  Token next() {
    skip_blanks();
    const std::size_t start = at_;
    Token token = read();
    token.offset = start;
    token.text = expression_.substr(start, at_ - start);
    return token;
  }

 private:
  static Token literal(Value value) { return {.kind = TokenKind::Literal, .value = std::move(value)}; }

  char peek(std::size_t ahead = 0) const { return at_ + ahead < expression_.size() ? expression_[at_ + ahead] : '\0'; }
  bool at_end() const { return at_ == expression_.size(); }

  bool take(std::string_view text) {
    if (!expression_.substr(at_).starts_with(text)) return false;
    at_ += text.size();
    return true;
  }

  template <typename Test>
  std::string_view take_while(Test test) {
    const std::size_t start = at_;
    while (!at_end() && test(peek())) ++at_;
    return expression_.substr(start, at_ - start);
  }

  void skip_blanks() {
    while (true) {
      take_while([](char c) { return std::string_view(" \t\r\n\f").contains(c); });
      if (!take("//")) return;
      take_while([](char c) { return c != '\n'; });
    }
  }

  Token read() {
    if (at_end()) return {};
    if (absl::ascii_isdigit(peek(peek() == '.' ? 1 : 0))) return read_number();
    const bool bytes = absl::ascii_tolower(peek()) == 'b';
    const bool raw = absl::ascii_tolower(peek(bytes ? 1 : 0)) == 'r';
    const std::size_t prefix = (bytes ? 1 : 0) + (raw ? 1 : 0);
    if (peek(prefix) == '"' || peek(prefix) == '\'') {
      at_ += prefix;
      return literal(read_quoted(bytes ? Kind::Bytes : Kind::String, raw));
    }
    if (absl::ascii_isalpha(peek()) || peek() == '_') return read_word();
    if (std::ranges::any_of(kSymbols, [this](std::string_view symbol) { return take(symbol); })) {
      return {.kind = TokenKind::Symbol};
    }
    const std::string_view character = expression_.substr(at_, next_character(expression_, at_) - at_);
    return literal(Value::error(fmt::format("unexpected {}", excerpt(character))));
  }

  Token read_word() {
    const std::string_view word = take_while([](char c) { return absl::ascii_isalnum(c) || c == '_'; });
    if (word == "true" || word == "false") return literal(Value::of_bool(word == "true"));
    if (word == "null") return literal(Value());
    return {.kind = word == "in" ? TokenKind::Symbol : TokenKind::Name};
  }

  Token read_number() {
    if (absl::ascii_isxdigit(peek(2)) && take("0x")) return finish_integer(take_while(absl::ascii_isxdigit), 16);
    const std::size_t start = at_;
    const std::string_view whole = take_while(absl::ascii_isdigit);
    if (absl::ascii_isdigit(peek(1)) && take(".")) take_while(absl::ascii_isdigit);
    const std::size_t first_digit = peek(1) == '+' || peek(1) == '-' ? 2 : 1;
    if (absl::ascii_tolower(peek()) == 'e' && absl::ascii_isdigit(peek(first_digit))) {
      at_ += first_digit;
      take_while(absl::ascii_isdigit);
    }
    if (at_ == start + whole.size()) return finish_integer(whole, 10);
    double number = 0;
    const bool fits =
        absl::SimpleAtod(std::string(expression_.substr(start, at_ - start)), &number) && std::isfinite(number);
    return literal(fits ? Value::of_double(number) : Value::error("the number is too large"));
  }

  Token finish_integer(std::string_view digits, int base) {
    std::uint64_t number = 0;
    if (std::from_chars(digits.begin(), digits.end(), number, base).ec != std::errc()) {
      return literal(Value::error("the number is too large"));
    }
    return {.kind = take("u") || take("U") ? TokenKind::Literal : TokenKind::Integer, .value = Value::of_uint(number)};
  }

  Value read_quoted(Kind kind, bool raw) {
    const bool tripled = peek(1) == peek() && peek(2) == peek();
    const std::string_view quote = expression_.substr(at_, tripled ? 3 : 1);
    at_ += quote.size();
    std::string text;
    while (!take(quote)) {
      const bool line_ends = take("\r\n") || take("\r") || take("\n");
      if (line_ends ? !tripled : at_end()) return Value::error("the string has no closing quote");
      if (line_ends) {
        text += '\n';
      } else if (raw || !take("\\")) {
        text += expression_[at_++];
      } else if (!read_escape(kind, text)) {
        return Value::error("the string has an invalid escape");
      }
    }
    return kind == Kind::Bytes ? Value::of_bytes(std::move(text)) : Value::of_string(std::move(text));
  }

  bool read_escape(Kind kind, std::string& text) {
    constexpr std::string_view kWritten = "abfnrtv\\'\"`?";
    constexpr std::string_view kMeant = "\a\b\f\n\r\t\v\\'\"`?";
    if (const std::size_t index = kWritten.find(peek()); index != std::string_view::npos) {
      text += kMeant[index];
      ++at_;
      return true;
    }
    const std::optional<std::uint32_t> code = read_character_code(kind);
    if (!code) return false;
    if (kind == Kind::String) return append_code_point(text, *code);
    text += static_cast<char>(*code);
    return true;
  }

  std::optional<std::uint32_t> read_character_code(Kind kind) {
    if (take("x") || take("X")) return take_code(2, 16);
    if (kind == Kind::String && take("u")) return take_code(4, 16);
    if (kind == Kind::String && take("U")) return take_code(8, 16);
    return peek() <= '3' ? take_code(3, 8) : std::nullopt;
  }

  std::optional<std::uint32_t> take_code(std::size_t length, int base) {
    const std::string_view digits = expression_.substr(at_, length);
    std::uint32_t code = 0;
    if (digits.size() < length || std::from_chars(digits.begin(), digits.end(), code, base).ptr != digits.end()) {
      return std::nullopt;
    }
    at_ += length;
    return code;
  }

  std::string_view expression_;
  std::size_t at_ = 0;
};

}  // namespace

std::expected<std::vector<Token>, Problem> split_into_tokens(std::string_view expression) {
  Lexer lexer(expression);
  std::vector<Token> tokens;
  while (tokens.empty() || tokens.back().kind != TokenKind::End) {
    const Token& token = tokens.emplace_back(lexer.next());
    if (token.value.is_error()) return std::unexpected(Problem{.cause = token.value.text(), .offset = token.offset});
  }
  return tokens;
}

}  // namespace alicorn::cel
