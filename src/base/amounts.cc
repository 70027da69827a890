#include "base/amounts.h"

#include <fmt/core.h>

#include <cmath>

namespace alicorn {
namespace {

std::string describe_bytes(Amount bytes) {
  auto number = static_cast<double>(bytes);
  std::string_view suffix;
  for (const std::string_view larger : {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}) {
    if (std::abs(number) < 1024) break;
    number /= 1024;
    suffix = larger;
  }
  if (suffix.empty()) return counted(bytes, "byte");
  return fmt::format("{}{}", std::round(number * 100) / 100, suffix);
}

std::string describe_all(const ResourceMap& resources, bool with_pods) {
  std::string text;
  const auto add = [&](std::string_view resource) {
    const Amount* amount = find_value(resources, resource);
    if (amount != nullptr) text += (text.empty() ? "" : ", ") + describe_amount(resource, *amount);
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

bool is_in_bytes(std::string_view resource) {
  return resource == kMemory || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
}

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

std::string describe_amount(std::string_view resource, Amount amount) {
  if (resource == kVcore) {
    return amount == 1000 ? "1 core" : fmt::format("{} cores", static_cast<double>(amount) / kMillicoresPerCore);
  }
  if (resource == kMemory) return describe_bytes(amount);
  if (resource == kPods) return counted(amount, "pod");
  if (resource == "applications") return counted(amount, "application");
  if (resource == "nvidia.com/gpu") return counted(amount, "GPU");
  return fmt::format("{} {}", is_in_bytes(resource) ? describe_bytes(amount) : std::to_string(amount), resource);
}

std::string describe_resources(const ResourceMap& resources) { return describe_all(resources, false); }

std::string describe_quota(const ResourceMap& resources) { return describe_all(resources, true); }

}  // namespace alicorn
