#include "api/config.h"

#include <string>

#include "api/config_json.h"
#include "api/json_stream.h"
#include "api/yaml.h"
#include "config/load_queue_file.h"

namespace alicorn::api {

http::Response get_config(const Query& query) {
  const json::object config = config_json(*query.view->configuration);
  if (query.call.request.header("Accept") != "application/json") {
    return {.headers = {{"Content-Type", "application/x-yaml; charset=UTF-8"}},
            .body = to_yaml(with_yaml_keys(config))};
  }
  http::Response response = {.headers = {{"Content-Type", kJsonContentType}}};
  append_json(config, response.body);
  return response;
}

// A refusal has the status 200 too: YuniKorn's admission controller admits the file on any other status.
http::Response validate_config(const http::Call& call) {
  Problems problems;
  if (!call.request.body.empty()) check_queue_file(call.request.body, problems);
  std::string reason;
  for (const ConfigProblem& problem : problems.in_line_order()) {
    if (!reason.empty()) reason += '\n';
    reason += describe(problem, "queues.yaml");
  }
  return json_response(Fields().always("allowed", problems.count() == 0).unless_empty("reason", reason).take());
}

}  // namespace alicorn::api
