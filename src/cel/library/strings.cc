#include <absl/strings/ascii.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "cel/library/libraries.h"
#include "cel/text.h"

namespace alicorn::cel {
namespace {

constexpr std::size_t kNotFound = std::string_view::npos;

constexpr auto kUnicodeBlanks = std::to_array<std::string_view>({
    " ",      "\t",     "\n",     "\v",     "\f",     "\r",     "\xC2\x85", "\u00A0", "\u1680",
    "\u2000", "\u2001", "\u2002", "\u2003", "\u2004", "\u2005", "\u2006",   "\u2007", "\u2008",
    "\u2009", "\u200A", "\u2028", "\u2029", "\u202F", "\u205F", "\u3000",
});

Value index_out_of_range() { return Value::error("the index is out of range"); }

// At worst, a search compares the second argument at every offset of the first.
bool pay_for_search(Arguments in, Budget& budget) { return budget.spend(steps_to_read(in[0]), steps_to_read(in[1])); }

// A negative or missing count is no limit.
std::uint64_t count_argument(Arguments in, std::size_t index) {
  return index < in.size() && in[index].as_int() >= 0 ? in[index].as_int() : UINT64_MAX;
}

Value index_of_offset(std::string_view text, std::size_t offset) {
  return Value::of_int(offset == kNotFound ? -1 : static_cast<std::int64_t>(count_characters(text.substr(0, offset))));
}

Value contains_text(Arguments in, Budget& budget) {
  return Value::of_bool(pay_for_search(in, budget) && in[0].text().contains(in[1].text()));
}

Value starts_with_text(Arguments in, Budget&) { return Value::of_bool(in[0].text().starts_with(in[1].text())); }
Value ends_with_text(Arguments in, Budget&) { return Value::of_bool(in[0].text().ends_with(in[1].text())); }
Value lower_ascii(Arguments in, Budget&) { return Value::of_string(absl::AsciiStrToLower(in[0].text())); }
Value upper_ascii(Arguments in, Budget&) { return Value::of_string(absl::AsciiStrToUpper(in[0].text())); }

Value character_at(Arguments in, Budget&) {
  const std::string& text = in[0].text();
  const auto offset = offset_of_character(text, in[1].as_int());
  return offset ? Value::of_string(text.substr(*offset, next_character(text, *offset) - *offset))
                : index_out_of_range();
}

Value substring(Arguments in, Budget&) {
  const std::string& text = in[0].text();
  const auto start = offset_of_character(text, in[1].as_int());
  const auto end = in.size() == 3 ? offset_of_character(text, in[2].as_int()) : text.size();
  return start && end && *start <= *end ? Value::of_string(text.substr(*start, *end - *start)) : index_out_of_range();
}

enum class Direction : std::uint8_t { Forward, Backward };

template <Direction Way>
Value index_of_text(Arguments in, Budget& budget) {
  if (!pay_for_search(in, budget)) return out_of_steps();
  const std::string& text = in[0].text();
  const std::string& wanted = in[1].text();
  std::size_t from = Way == Direction::Forward ? 0 : text.size();
  if (in.size() == 3) {
    if (wanted.empty()) return in[2];
    if (in[2].as_int() < 0) return index_out_of_range();
    from = offset_of_character(text, in[2].as_int()).value_or(text.size());
    if (from == text.size()) return Value::of_int(-1);
  }
  return index_of_offset(text, Way == Direction::Forward ? text.find(wanted, from) : text.rfind(wanted, from));
}

Value replace_text(Arguments in, Budget& budget) {
  if (!pay_for_search(in, budget)) return out_of_steps();
  const std::string& text = in[0].text();
  const std::string& old = in[1].text();
  std::string result;
  std::size_t copied = 0;
  std::size_t found = text.find(old);
  for (std::uint64_t left = count_argument(in, 3); left > 0 && found != kNotFound; --left) {
    if (!budget.spend(steps_to_read(in[2]))) return out_of_steps();
    result.append(text, copied, found - copied).append(in[2].text());
    copied = found + old.size();
    found = text.find(old, old.empty() ? next_character(text, found) : copied);
  }
  return Value::of_string(result.append(text, copied));
}

Value split_text(Arguments in, Budget& budget) {
  if (!pay_for_search(in, budget)) return out_of_steps();
  std::string_view rest = in[0].text();
  const std::string& separator = in[1].text();
  std::vector<Value> parts;
  for (std::uint64_t left = count_argument(in, 2); left > 0 && !(separator.empty() && rest.empty()); --left) {
    if (!budget.spend(2)) return out_of_steps();
    std::size_t end = separator.empty() ? next_character(rest, 0) : rest.find(separator);
    if (left == 1) end = kNotFound;
    parts.push_back(Value::of_string(std::string(rest.substr(0, end))));
    if (end == kNotFound) break;
    rest.remove_prefix(end + separator.size());
  }
  return Value::of_list(std::move(parts));
}

Value join_texts(Arguments in, Budget& budget) {
  const std::string_view separator = in.size() == 2 ? std::string_view(in[1].text()) : "";
  std::string result;
  for (const Value& item : in[0].items()) {
    if (!item.is(Kind::String)) return wrong_kind(Kind::String, item);
    if (!budget.spend(steps_for_bytes(separator.size() + item.text().size()))) return out_of_steps();
    if (&item != in[0].items().data()) result += separator;
    result += item.text();
  }
  return Value::of_string(std::move(result));
}

Value trim_text(Arguments in, Budget& budget) {
  std::string_view text = in[0].text();
  for (std::size_t before = kNotFound; text.size() != before && budget.spend(2);) {
    before = text.size();
    for (const std::string_view blank : kUnicodeBlanks) {
      if (text.starts_with(blank)) text.remove_prefix(blank.size());
      if (text.ends_with(blank)) text.remove_suffix(blank.size());
    }
  }
  return Value::of_string(std::string(text));
}

Value quote_text(Arguments in, Budget& budget) {
  constexpr std::string_view kEscaped = "\a\b\f\n\r\t\v\\\"";
  constexpr std::string_view kLetters = "abfnrtv\\\"";
  if (!budget.spend(steps_to_read(in[0]))) return out_of_steps();
  std::string result = "\"";
  for (const char c : in[0].text()) {
    const std::size_t index = kEscaped.find(c);
    if (index != kNotFound) result += '\\';
    result += index == kNotFound ? c : kLetters[index];
  }
  return Value::of_string(std::move(result) + '"');
}

}  // namespace

Library string_library() {
  using enum Kind;
  using enum Style;
  static constexpr auto kOverloads = std::to_array<Overload>({
      {"contains", Method, {String, String}, contains_text},
      {"startsWith", Method, {String, String}, starts_with_text},
      {"endsWith", Method, {String, String}, ends_with_text},
      {"lowerAscii", Method, {String}, lower_ascii},
      {"upperAscii", Method, {String}, upper_ascii},
      {"charAt", Method, {String, Int}, character_at},
      {"substring", Method, {String, Int}, substring},
      {"substring", Method, {String, Int, Int}, substring},
      {"indexOf", Method, {String, String}, index_of_text<Direction::Forward>},
      {"indexOf", Method, {String, String, Int}, index_of_text<Direction::Forward>},
      {"lastIndexOf", Method, {String, String}, index_of_text<Direction::Backward>},
      {"lastIndexOf", Method, {String, String, Int}, index_of_text<Direction::Backward>},
      {"replace", Method, {String, String, String}, replace_text},
      {"replace", Method, {String, String, String, Int}, replace_text},
      {"split", Method, {String, String}, split_text},
      {"split", Method, {String, String, Int}, split_text},
      {"join", Method, {List}, join_texts},
      {"join", Method, {List, String}, join_texts},
      {"trim", Method, {String}, trim_text},
      {"strings.quote", Global, {String}, quote_text},
  });
  return kOverloads;
}

}  // namespace alicorn::cel
