#include <string_view>

#include "base/cut_text.h"
#include "base/limits.h"
#include "codec/decode.h"
#include "json/json.h"

namespace alicorn::codec {

SparkJobSpec decode_spark_job(const simdjson::dom::element& spark_application) {
  const Json object(spark_application);
  SparkJobSpec job{.namespace_name = object["metadata"]["namespace"].string(),
                   .name = object["metadata"]["name"].string(),
                   .run = std::string(cut_to(object["status"]["sparkApplicationId"].text(), limits::kNameBytes))};
  // After any other state, such as FAILING or SUBMISSION_FAILED, the operator may start another run.
  const std::string_view state = object["status"]["applicationState"]["state"].text();
  if (state == "COMPLETED") job.verdict = ApplicationState::Completed;
  if (state == "FAILED") job.verdict = ApplicationState::Failed;
  return job;
}

}  // namespace alicorn::codec
