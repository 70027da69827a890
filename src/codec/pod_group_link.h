#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "codec/limit_check.h"
#include "json/json.h"
#include "model/pod_group.h"

namespace alicorn::codec {

// The group that the metadata of a pod, or of a pod template, names. A member of a task group has none: its gang has
// placeholders.
std::optional<PodGroupKey> group_named_in(Json metadata, std::string_view namespace_name);

// What is wrong with the link becomes the check's refusal.
PodGroupLink link_of(PodGroupApi api, const StringMap& labels, Json annotations, LimitCheck& check);

}  // namespace alicorn::codec
