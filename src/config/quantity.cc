#include "config/quantity.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/amounts.h"
#include "config/plain_values.h"
#include "config/spelling.h"

namespace alicorn {
namespace {

constexpr std::array kDecimal = {"k", "M", "G", "T", "P", "E"};

std::optional<Amount> multiplier_of(std::string_view suffix) {
  static constexpr std::array kBinary = {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
  if (suffix.empty()) return 1;
  Amount decimal = 1;
  Amount binary = 1;
  for (std::size_t i = 0; i < kDecimal.size(); ++i) {
    decimal *= 1000;
    binary *= 1024;
    if (suffix == kDecimal[i]) return decimal;
    if (suffix == kBinary[i]) return binary;
  }
  return std::nullopt;
}

// Reads an amount as messages write it for people, such as "12.25 cores" or "738.13Gi". A fraction is rounded up to the
// next smaller unit.
std::optional<Amount> amount_meant(std::string_view resource, std::string_view text) {
  static const RE2 form(R"(\s*(\d{1,9})(?:\.(\d{1,6}))?\s*(\w*)\s*)");
  std::string whole;
  std::string fraction;
  std::string unit;
  if (!RE2::FullMatch(std::string(text), form, &whole, &fraction, &unit)) return std::nullopt;
  Amount divisor = 1;
  for (std::size_t i = 0; i < fraction.size(); ++i) divisor *= 10;
  const Amount digits = parse_decimal<Amount>(whole + fraction).value_or(0);
  const auto in_parts = [&](Amount parts) { return (digits * parts + divisor - 1) / divisor; };

  if (resource == kVcore)
    return unit.empty() || unit == "core" || unit == "cores" ? std::optional(in_parts(1000)) : std::nullopt;
  const std::optional<Amount> multiplier = multiplier_of(unit);
  if (!is_in_bytes(resource) || unit.empty() || !multiplier) return std::nullopt;
  const Amount parts = unit.ends_with('i') ? 1024 : 1000;
  Amount amount = 0;
  if (__builtin_mul_overflow(in_parts(parts), *multiplier / parts, &amount)) return std::nullopt;
  return amount;
}

std::string quantity_fix(std::string_view resource, std::string_view text, QuantityError error) {
  if (error == QuantityError::TooLarge) return "Lower it, or leave the resource out to set no bound.";
  if (const auto meant = amount_meant(resource, text)) {
    return fmt::format("Write {}, since a quantity is a whole number with a short unit.",
                       spell_quantity(resource, *meant));
  }
  if (resource == kVcore) return "Write whole cores or thousandths, such as 2 or 500m.";
  if (resource == "cpu") return "Name the resource vcore, and write whole cores or thousandths, such as 2 or 500m.";
  return "Write a whole number, with one of k M G T P E Ki Mi Gi Ti Pi Ei if you like, such as 1536Mi.";
}

std::string describe_exactly(std::string_view resource, Amount amount) {
  if (resource == kVcore) return fmt::format("{}.{:03} cores", amount / 1000, amount % 1000);
  std::string text = spell_quantity(resource, amount);
  if (text == std::to_string(amount)) text += " bytes";
  return resource == kMemory ? text : fmt::format("{} {}", text, printable(resource));
}

}  // namespace

std::expected<Amount, QuantityError> parse_queue_quantity(std::string_view resource, std::string_view text) {
  text = trimmed(text);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  const std::string_view suffix = trimmed(text.substr(digits.size()));
  const bool in_thousandths = resource == kVcore && suffix == "m";
  const auto multiplier = in_thousandths ? 1 : multiplier_of(suffix);
  if (digits.empty() || !multiplier) return std::unexpected(QuantityError::Malformed);

  const Amount scale = resource == kVcore && !in_thousandths ? 1000 : 1;
  Amount amount = 0;
  if (std::from_chars(digits.begin(), digits.end(), amount).ec != std::errc{} ||
      __builtin_mul_overflow(amount, *multiplier, &amount) || __builtin_mul_overflow(amount, scale, &amount)) {
    return std::unexpected(QuantityError::TooLarge);
  }
  return amount;
}

std::string spell_quantity(std::string_view resource, Amount amount) {
  std::string shortest = format_amount(resource, amount);
  for (const char* suffix : kDecimal) {
    if (!is_in_bytes(resource) || amount == 0 || amount % 1000 != 0) break;
    amount /= 1000;
    if (std::string text = fmt::format("{}{}", amount, suffix); text.size() < shortest.size())
      shortest = std::move(text);
  }
  return shortest;
}

std::pair<std::string, std::string> describe_both(std::string_view resource, Amount first, Amount second) {
  std::pair rounded = {describe_amount(printable(resource), first), describe_amount(printable(resource), second)};
  if (rounded.first != rounded.second || first == second) return rounded;
  return {describe_exactly(resource, first), describe_exactly(resource, second)};
}

bool can_be_requested(std::string_view resource) {
  return resource.contains('/') || resource.starts_with("hugepages-") ||
         std::ranges::count(kStandardResources, resource) != 0;
}

ResourceMap amounts_of(const WrittenMap& quantities) {
  std::vector<ResourceMap::value_type> amounts;
  for (const auto& [resource, text] : quantities.value) {
    if (const auto amount = parse_queue_quantity(resource, text.value)) amounts.emplace_back(resource, *amount);
  }
  return sorted_map(std::move(amounts));
}

bool check_quantities(const WrittenMap& quantities, std::string_view owner, Problems& problems) {
  bool valid = true;
  for (const auto& [resource, text] : quantities.value) {
    const auto amount = parse_queue_quantity(resource, text.value);
    if (amount) continue;
    valid = false;
    problems.add(text.line,
                 fmt::format("{} sets {} to {}, which is {}.", owner, printable(resource), in_quotes(text.value),
                             amount.error() == QuantityError::TooLarge ? "too large" : "not a quantity"),
                 quantity_fix(resource, text.value, amount.error()));
  }
  return valid;
}

bool has_positive_amount(const ResourceMap& amounts) {
  return std::ranges::any_of(amounts, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace alicorn
