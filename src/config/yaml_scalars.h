#pragma once

#include <cstdint>
#include <optional>

#include "config/yaml_tree.h"

// What a node means where a typed value is wanted. No result if it is not of that type.
namespace alicorn {

// true and false without quotes, and YAML 1.1's y, yes, on, n, no and off.
std::optional<bool> as_boolean(const YamlNode& node);
// A finite number without quotes. Integers may have underscores, and a prefix for their base: 010 is eight.
std::optional<double> as_number(const YamlNode& node);
// A number that is not negative. A fraction is cut off.
std::optional<std::uint64_t> as_count(const YamlNode& node);

}  // namespace alicorn
