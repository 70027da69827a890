#include "base/resource_map.h"

#include <fmt/core.h>

namespace alicorn {

void add_to(ResourceMap& sum, const ResourceMap& more) {
  for (const auto& [resource, amount] : more) sum[resource] = saturating_add(sum[resource], amount);
}

bool is_in_bytes(std::string_view resource) {
  return resource == kMemory || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
}

std::string format_amount(std::string_view resource, Amount amount) {
  if (resource == kVcore) return amount % 1000 == 0 ? std::to_string(amount / 1000) : fmt::format("{}m", amount);
  std::string_view suffix;
  for (const std::string_view larger : {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}) {
    if (!is_in_bytes(resource) || amount == 0 || amount % 1024 != 0) break;
    amount /= 1024;
    suffix = larger;
  }
  return fmt::format("{}{}", amount, suffix);
}

}  // namespace alicorn
