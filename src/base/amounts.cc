#include "base/amounts.h"

#include <fmt/core.h>

#include <cmath>

namespace alicorn {
namespace {

double rounded(double number, Rounding rounding) {
  if (rounding == Rounding::Nearest) return std::round(number);
  return rounding == Rounding::Up ? std::ceil(number) : std::floor(number);
}

std::string describe_bytes(Amount bytes, Rounding rounding) {
  auto number = static_cast<double>(bytes);
  std::string_view suffix;
  for (const std::string_view larger : {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}) {
    if (std::abs(number) < 1024) break;
    number /= 1024;
    suffix = larger;
  }
  if (suffix.empty()) return counted(bytes, "byte");
  return fmt::format("{}{}", rounded(number * 100, rounding) / 100, suffix);
}

std::string describe_all(const ResourceMap& resources, bool with_pods, Rounding rounding) {
  std::string text;
  const auto add = [&](std::string_view resource) {
    const Amount* amount = find_value(resources, resource);
    if (amount != nullptr) text += (text.empty() ? "" : ", ") + describe_amount(resource, *amount, rounding);
  };
  add(kVcore);
  add(kMemory);
  for (const auto& [resource, amount] : resources) {
    if (resource != kVcore && resource != kMemory && resource != kPods) add(resource);
  }
  if (with_pods) add(kPods);
  return text.empty() ? "-" : text;
}

}  // namespace

ResourceMap without_zeros(const ResourceMap& resources) {
  ResourceMap kept;
  for (const auto& [resource, amount] : resources) {
    if (amount != 0) kept[resource] = amount;
  }
  return kept;
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string describe_amount(std::string_view resource, Amount amount, Rounding rounding) {
  if (resource == kVcore) {
    return amount == 1000 ? "1 core" : fmt::format("{} cores", static_cast<double>(amount) / kMillicoresPerCore);
  }
  if (resource == kMemory) return describe_bytes(amount, rounding);
  if (resource == kPods) return counted(amount, "pod");
  if (resource == "applications") return counted(amount, "application");
  if (resource == "nvidia.com/gpu") return counted(amount, "GPU");
  return fmt::format("{} {}", is_in_bytes(resource) ? describe_bytes(amount, rounding) : std::to_string(amount),
                     resource);
}

std::string describe_resources(const ResourceMap& resources, Rounding rounding) {
  return describe_all(resources, false, rounding);
}

std::string describe_quota(const ResourceMap& resources, Rounding rounding) {
  return describe_all(resources, true, rounding);
}

std::string describe_room(const ResourceMap& resources, Rounding rounding) {
  return describe_all(resources, resources.size() == 1, rounding);
}

}  // namespace alicorn
