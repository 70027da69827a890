#include <algorithm>
#include <cstdint>

#include "codec/decode.h"
#include "codec/keys.h"
#include "codec/peer_rules.h"
#include "codec/pod_limits.h"
#include "json/json.h"

namespace alicorn::codec {

PriorityClassSpec decode_priority_class(const simdjson::dom::element& priority_class) {
  const Json metadata = Json(priority_class)["metadata"];
  return {.name = metadata["name"].string(),
          .allows_preemption = metadata["annotations"][kAllowPreemptionKey].text() != "false"};
}

DisruptionBudgetSpec decode_disruption_budget(const simdjson::dom::element& budget) {
  const Json object(budget);
  const Json metadata = object["metadata"];
  const Json status = object["status"];
  const bool current = status["observedGeneration"].integer() >= metadata["generation"].integer();
  return {.namespace_name = metadata["namespace"].string(),
          .name = metadata["name"].string(),
          .selector = within_limits(label_selector_of(object["spec"]["selector"])),
          .disruptions_allowed = current ? std::max<std::int64_t>(status["disruptionsAllowed"].integer(), 0) : 0};
}

}  // namespace alicorn::codec
