#include "model/record_message.h"

#include <fmt/core.h>

namespace alicorn {
namespace {

std::string go_map_text(const ResourceMap& resources) {
  std::string text;
  for (const auto& [name, amount] : resources) text += fmt::format("{}{}:{}", text.empty() ? "" : " ", name, amount);
  return "map[" + text + "]";
}

}  // namespace

std::string SpellAmounts::operator()(const ResourceMap& resources, Rounding rounding) const {
  return as_yunikorn ? go_map_text(resources) : describe_quota(resources, rounding);
}

}  // namespace alicorn
