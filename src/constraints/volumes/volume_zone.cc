#include "constraints/volumes/volume_zone.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "model/zone_labels.h"

namespace alicorn::constraints {

namespace {

struct AllowedZones {
  ZoneLabel label;
  std::vector<std::string> values;

  bool admit(const StringMap& node_labels) const {
    const std::string* value = find_value(node_labels, node_labels.contains(label.key) ? label.key : label.successor);
    return value != nullptr && std::ranges::count(values, *value) != 0;
  }
};

}  // namespace

NodeCheck prepare_volume_zone(const VolumeNeeds& needs, const Storage& storage, const NodeFilters& nodes) {
  std::vector<AllowedZones> all;
  for (const ClaimUse& use : needs.claims) {
    const VolumeSpec* volume = storage.volumes().find(storage.claims().find(use.key)->volume);
    for (const ZoneLabel& label : kZoneLabels) {
      const std::string* text = volume == nullptr ? nullptr : find_value(volume->labels, label.key);
      if (text == nullptr) continue;
      std::vector<std::string> values = absl::StrSplit(*text, "__");
      // Kubernetes ignores a list with an empty item.
      if (std::ranges::count(values, "") == 0) all.push_back({.label = label, .values = std::move(values)});
    }
  }
  if (all.empty()) return {};
  return [&nodes, all = std::move(all)](NodeId node) {
    const StringMap& labels = nodes.spec_of(node)->labels;
    const bool has_zones = std::ranges::any_of(kZoneLabels, [&](const ZoneLabel& l) { return labels.contains(l.key); });
    const bool admitted = std::ranges::all_of(all, [&](const AllowedZones& zones) { return zones.admit(labels); });
    return refuse_if(has_zones && !admitted, Reason::VolumeZone);
  };
}

}  // namespace alicorn::constraints
