#pragma once

#include <cstdint>
#include <optional>

#include "config/yaml_tree.h"

// Conversions of a node to a typed value. Each returns nullopt if the node is not of that type.
namespace alicorn {

// Accepts true and false without quotes, and YAML 1.1's y, yes, on, n, no and off.
std::optional<bool> as_boolean(const YamlNode& node);
// Accepts a finite number without quotes. Integers may have underscores, and a prefix for their base: 010 is eight.
std::optional<double> as_number(const YamlNode& node);
// Accepts a number that is not negative, and drops any fraction.
std::optional<std::uint64_t> as_count(const YamlNode& node);

}  // namespace alicorn
