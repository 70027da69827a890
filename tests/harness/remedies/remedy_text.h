#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_map.h"

// Reads a remedy as its user would, so that what is tested is the sentence.
namespace alicorn::test {

// "3.5 cores, 12Gi, 2 gpu"
ResourceMap read_amounts(const std::string& text);

// "the maximum of user ann in root.a to 4 cores"
struct Raise {
  std::string setting;  // "maximum", "guarantee" or "maxapplications".
  std::string kind;     // "user" or "group". Empty for a queue.
  std::string name;
  std::string queue;
  ResourceMap amounts;
  std::uint64_t applications = 0;
  std::string where;  // What follows in brackets, if it is not set in the queue file.
};
std::vector<Raise> read_raises(const std::string& remedy);

// The pattern's first group, if it matches at the start.
std::optional<std::string> part_of(const std::string& remedy, const char* pattern);

}  // namespace alicorn::test
