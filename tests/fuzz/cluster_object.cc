#include <algorithm>

#include "base/check.h"
#include "codec/decode.h"
#include "codec/kinds.h"
#include "fuzz/properties.h"
#include "fuzz/targets.h"

namespace alicorn::fuzz {
namespace {

// Decoding looks at no `kind`, so one input serves as every kind of object but a pod.
NodeSpec decode_as_every_kind(const simdjson::dom::element& object) {
  const NamespaceSpec name_space = codec::decode_namespace(object);
  check(std::ranges::all_of(name_space.warnings, is_message), "a warning has a message");
  for (const codec::Kind& kind : codec::watched_kinds()) {
    if (kind.source == Source::Pods) continue;
    kind.decode_seen(object, {});
    kind.decode_deleted(object);
  }
  codec::decode_config_map(object);
  codec::decode_yunikorn_scheduler(object, "yunikorn");

  NodeSpec node = codec::decode_node(object);
  check(codec::decode_deleted_node(object).name == node.name, "a node goes under the name by which it came");
  return node;
}

}  // namespace

bool feed_cluster_object(std::string_view input) {
  const auto node = decode_json(input, decode_as_every_kind);
  if (node) check(none_below(0, node->capacity), "no capacity is negative");
  return node.has_value();
}

}  // namespace alicorn::fuzz
