#include "codec/decode.h"
#include "json/json.h"

namespace alicorn::codec {

// A pod without a node does not count: it may wait for ever, or even wait for us to schedule it.
std::optional<std::string> decode_yunikorn_scheduler(const simdjson::dom::element& pod,
                                                     std::string_view namespace_name) {
  const Json object(pod);
  if (object["metadata"]["namespace"].text() != namespace_name || object["spec"]["nodeName"].text().empty()) {
    return std::nullopt;
  }
  for (const Json container : object["spec"]["containers"].items()) {
    if (container["name"].text() == "yunikorn-scheduler-k8s") return object["metadata"]["name"].string();
  }
  return std::nullopt;
}

}  // namespace alicorn::codec
