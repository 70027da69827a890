#include "config/quantity.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/amounts.h"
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

std::string quantity_fix(std::string_view resource, QuantityError error) {
  if (error == QuantityError::TooLarge) return "Lower it, or leave the resource out to set no bound.";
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
                 quantity_fix(resource, amount.error()));
  }
  return valid;
}

bool has_positive_amount(const ResourceMap& amounts) {
  return std::ranges::any_of(amounts, [](const auto& entry) { return entry.second > 0; });
}

}  // namespace alicorn
