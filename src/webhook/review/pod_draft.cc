#include "webhook/review/pod_draft.h"

#include <fmt/core.h>

namespace alicorn::webhook {
namespace {

std::string_view value_in(const StringMap& map, std::string_view key) {
  const std::string* value = find_value(map, key);
  return value == nullptr ? std::string_view() : *value;
}

}  // namespace

PodDraft::PodDraft(Json pod)
    : original(pod),
      labels(pod["metadata"]["labels"].string_map()),
      annotations(pod["metadata"]["annotations"].string_map()),
      scheduler_name(pod["spec"]["schedulerName"].text()) {}

std::string_view PodDraft::label(std::string_view key) const { return value_in(labels, key); }

std::string_view PodDraft::annotation(std::string_view key) const { return value_in(annotations, key); }

std::vector<Addition> PodDraft::patch(std::string_view pointer) const {
  const PodDraft before(original);
  const auto at = [pointer](std::string_view place) { return fmt::format("{}/{}", pointer, place); };
  std::vector<Addition> additions;
  if (labels != before.labels) additions.push_back({at("metadata/labels"), labels});
  if (annotations != before.annotations) additions.push_back({at("metadata/annotations"), annotations});
  if (!additions.empty() && !original["metadata"]) additions.insert(additions.begin(), {at("metadata"), StringMap()});
  if (scheduler_name != before.scheduler_name) additions.push_back({at("spec/schedulerName"), scheduler_name});
  return additions;
}

}  // namespace alicorn::webhook
