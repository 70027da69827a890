#pragma once

#include <string_view>
#include <vector>

#include "codec/decode.h"
#include "model/facts.h"
#include "model/source.h"

namespace alicorn::codec {

// Fields that a snapshot keeps: paths with spaces between them, each relative to `below`. A path passes through lists,
// and keeps all that is below its end. One that ends in `-` keeps only an empty object.
struct KeptPaths {
  std::string_view below;
  std::string_view paths;
};

// One kind of object that the engine hears of. Watches and snapshots both follow from this.
struct Kind {
  Source source;
  std::string_view name;
  std::string_view plural;
  std::string_view group;
  std::string_view version = "v1";
  bool optional = false;  // Scheduling goes on where it is forbidden or not served.

  Fact (*decode_seen)(const simdjson::dom::element& object, const PodOptions& options) = nullptr;
  Fact (*decode_deleted)(const simdjson::dom::element& object) = nullptr;
  std::vector<KeptPaths> kept;  // All that the decoders read, apart from the metadata.
};

// One for each Source, in that order.
const std::vector<Kind>& watched_kinds();
// Whether an object that exists decodes to this, since scheduling does not depend on it.
inline bool is_of_no_interest(const Fact& fact) {
  return std::holds_alternative<PodGone>(fact) || std::holds_alternative<JobGone>(fact);
}

// Null for a kind that the engine does not hear of. Without an API group, the name alone decides.
const Kind* kind_of(std::string_view name, std::string_view api_version);

}  // namespace alicorn::codec
