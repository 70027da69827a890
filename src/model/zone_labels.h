#pragma once

#include <array>
#include <string_view>

namespace alicorn {

struct ZoneLabel {
  std::string_view key;
  std::string_view successor;  // What a node may have in its place.
};

constexpr std::string_view kZoneKey = "topology.kubernetes.io/zone";
constexpr std::string_view kRegionKey = "topology.kubernetes.io/region";
constexpr ZoneLabel kBetaZone = {"failure-domain.beta.kubernetes.io/zone", kZoneKey};
constexpr ZoneLabel kBetaRegion = {"failure-domain.beta.kubernetes.io/region", kRegionKey};

constexpr auto kZoneLabels =
    std::to_array<ZoneLabel>({{kZoneKey, kZoneKey}, {kRegionKey, kRegionKey}, kBetaZone, kBetaRegion});

}  // namespace alicorn
