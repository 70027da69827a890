#include "config/yaml_scalars.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <string>
#include <string_view>

#include "config/spelling.h"

namespace alicorn {
namespace {

template <typename Number, typename... Format>
std::optional<Number> parse_all_of(std::string_view text, Format... format) {
  Number number{};
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number, format...);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  return number;
}

// The digits of a plain scalar, without underscores or a plus sign.
std::string bare_number(const YamlNode& node) {
  if (!node.plain || node.text().starts_with('_')) return {};
  std::string text = lower_case(node.text());
  std::erase(text, '_');
  return text.starts_with('+') && !text.starts_with("+-") ? text.substr(1) : text;
}

std::optional<std::uint64_t> parse_prefixed_integer(std::string_view text) {
  if (text.starts_with("0x")) return parse_all_of<std::uint64_t>(text.substr(2), 16);
  if (text.starts_with("0o")) return parse_all_of<std::uint64_t>(text.substr(2), 8);
  if (text.starts_with("0b")) return parse_all_of<std::uint64_t>(text.substr(2), 2);
  return parse_all_of<std::uint64_t>(text, text.starts_with('0') ? 8 : 10);
}

}  // namespace

std::optional<bool> as_boolean(const YamlNode& node) {
  static constexpr std::array kYes = {"y", "Y", "yes", "Yes", "YES", "on", "On", "ON"};
  static constexpr std::array kNo = {"n", "N", "no", "No", "NO", "off", "Off", "OFF"};
  static constexpr std::array kTrue = {"true", "True", "TRUE"};
  static constexpr std::array kFalse = {"false", "False", "FALSE"};
  const auto among = [&node](const auto& words) { return std::ranges::find(words, node.text()) != words.end(); };
  if (among(kYes) || (node.plain && among(kTrue))) return true;
  if (among(kNo) || (node.plain && among(kFalse))) return false;
  return std::nullopt;
}

std::optional<double> as_number(const YamlNode& node) {
  const std::string text = bare_number(node);
  if (const auto integer = parse_prefixed_integer(text)) return static_cast<double>(*integer);
  const auto number = parse_all_of<double>(text);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::optional<std::uint64_t> as_count(const YamlNode& node) {
  if (const auto integer = parse_prefixed_integer(bare_number(node))) return integer;
  const auto number = as_number(node);
  if (!number || *number < 0 || *number >= 0x1p64) return std::nullopt;
  return static_cast<std::uint64_t>(*number);
}

}  // namespace alicorn
