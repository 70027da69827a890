#include "api/review_json.h"

namespace alicorn::api {

json::object review_json(const Review& review, Fields fields) {
  const auto problem_part = [](const ConfigProblem& problem) {
    return Fields().always("line", problem.line).always("cause", problem.cause).always("fix", problem.fix).take();
  };
  return fields.always("valid", review.errors.empty())
      .always("errors", each_part(review.errors, problem_part))
      .always("warnings", each_part(review.warnings, problem_part))
      .take();
}

}  // namespace alicorn::api
