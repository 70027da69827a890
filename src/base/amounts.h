#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/resource_map.h"

// Numbers as people read them.
namespace alicorn {

constexpr double kMillicoresPerCore = 1000;

bool is_in_bytes(std::string_view resource);

ResourceMap without_zeros(const ResourceMap& resources);

// "1 pod", "2 pods".
std::string counted(std::int64_t count, std::string_view noun);

// "3.5 cores", "12Gi", "1 GPU", "2 example.com/fpga". Bytes are rounded to two decimals.
std::string describe_amount(std::string_view resource, Amount amount);

// "3.5 cores, 12Gi, 1 GPU", or "-" for nothing. The count of pods is left out.
std::string describe_resources(const ResourceMap& resources);
// Like describe_resources(), but includes the count of pods, which a quota may limit.
std::string describe_quota(const ResourceMap& resources);

}  // namespace alicorn
