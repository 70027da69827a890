#pragma once

#include <absl/functional/function_ref.h>

#include <expected>
#include <string>
#include <string_view>

#include "base/sorted_map.h"
#include "model/topology.h"

namespace alicorn::codec {

// Returns the value of an annotation, or an empty text.
using AnnotationReader = absl::FunctionRef<std::string_view(std::string_view key)>;

// Reads Kueue's topology annotations. The error is a sentence for the pod's owner.
std::expected<TopologyRequest, std::string> topology_request_of(const StringMap& labels, AnnotationReader annotation);

// From the index labels that operators write.
MemberRank rank_of(const StringMap& labels, AnnotationReader annotation);

}  // namespace alicorn::codec
