#include "base/resource_map.h"

#include <fmt/core.h>

namespace alicorn {

std::string format_amount(std::string_view resource, Amount amount) {
  if (resource == kVcore) return amount % 1000 == 0 ? std::to_string(amount / 1000) : fmt::format("{}m", amount);
  const bool is_bytes = resource == kMemory || resource == "ephemeral-storage" || resource.starts_with("hugepages-");
  std::string_view suffix;
  for (const std::string_view larger : {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"}) {
    if (!is_bytes || amount == 0 || amount % 1024 != 0) break;
    amount /= 1024;
    suffix = larger;
  }
  return fmt::format("{}{}", amount, suffix);
}

}  // namespace alicorn
