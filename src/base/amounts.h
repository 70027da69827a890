#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/resource_map.h"

// Numbers as people read them.
namespace alicorn {

constexpr double kMillicoresPerCore = 1000;

ResourceMap without_zeros(const ResourceMap& resources);

// "1 pod", "2 pods".
std::string counted(std::int64_t count, std::string_view noun);

// Bytes are rounded to two decimals. What is left goes down and what is needed up, so that the two never read the same.
enum class Rounding : std::uint8_t { Nearest, Down, Up };

// "3.5 cores", "12Gi", "1 GPU", "2 example.com/fpga".
std::string describe_amount(std::string_view resource, Amount amount, Rounding rounding = Rounding::Nearest);

// "3.5 cores, 12Gi, 1 GPU", or "-" for nothing. The count of pods is left out.
std::string describe_resources(const ResourceMap& resources, Rounding rounding = Rounding::Nearest);
// Like describe_resources(), but includes the count of pods, which a quota may limit.
std::string describe_quota(const ResourceMap& resources, Rounding rounding = Rounding::Nearest);
// Like describe_resources(), but gives the count of pods if that is all there is.
std::string describe_room(const ResourceMap& resources, Rounding rounding);

}  // namespace alicorn
