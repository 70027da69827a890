#include "sim/placeholder.h"

#include <simdjson.h>

#include <utility>
#include <variant>

#include "codec/decode.h"
#include "codec/encode.h"

namespace alicorn::sim {

PodSpec stored_placeholder(const CreatePlaceholder& create, std::string uid, Instant now) {
  simdjson::dom::parser parser;
  const simdjson::dom::element written = parser.parse(codec::encode(create, PlaceholderSettings()).body);
  PodSpec pod = *std::get<PodSeen>(codec::decode_pod(written, {})).spec;
  pod.uid = std::move(uid);
  pod.created = pod.bound_at = now;
  // The API server's admission would take these from the priority class.
  pod.priority = create.owner->priority;
  pod.may_preempt = create.owner->may_preempt;
  return pod;
}

}  // namespace alicorn::sim
