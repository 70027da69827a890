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

// A refusal has the status 200 too: YuniKorn's admission controller takes any other for consent.
http::Response validate_config(const http::Call& call) {
  const auto file = load_queue_file(call.request.body);
  std::string reason;
  if (!file) {
    for (const ConfigProblem& problem : file.error()) {
      if (!reason.empty()) reason += '\n';
      reason += describe(problem, "queues.yaml");
    }
  }
  return json_response(Fields().always("allowed", file.has_value()).unless_empty("reason", reason).take());
}

}  // namespace alicorn::api
