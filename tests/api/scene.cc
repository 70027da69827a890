#include "api/scene.h"

#include <fmt/core.h>

#include <boost/json/parse.hpp>
#include <chrono>
#include <memory>
#include <utility>

#include "api/routes.h"

namespace alicorn::api {
namespace {

constexpr const char* kSceneQueues = R"(
partitions:
  - name: default
    placementrules:
      - {name: provided, filter: {type: deny, users: [guest]}}
      - {name: tag, value: Namespace, create: true, parent: {name: fixed, value: root.etl}}
    nodesortpolicy: {type: binpacking, resourceweights: {vcore: 2, memory: 0.5}}
    preemption: {enabled: false}
    queues:
      - name: root
        submitacl: "*"
        queues:
          - name: ETL
            parent: true
            resources: {max: {vcore: 4}}
            properties: {Owner: "no"}
            limits: [{limit: "", users: [ann], maxapplications: 3}]
  - name: spare
    queues: [{name: root, queues: [{name: idle}]}]
)";

Instant second(int count) { return Instant(std::chrono::seconds(count)); }

PodSpecPtr scene_pod(const std::string& name, OwnerKind owner) {
  return std::make_shared<const PodSpec>(PodSpec{.uid = name + "-uid",
                                                 .namespace_name = "data",
                                                 .name = name,
                                                 .created = second(10),
                                                 .labels = {{"role", name}},
                                                 .owner = owner,
                                                 .requests = {{"vcore", 1000}}});
}

void add_scene_queues(ClusterView& view) {
  const ResourceMap core = {{"vcore", 1000}};
  const UsageRow ann = {.name = "ann", .used = core, .running_applications = {0}};
  const UsageRow analysts = {.name = "analysts", .used = core, .running_applications = {0}};
  view.queues = {
      {.path = "root", .children = {1}, .is_leaf = false, .quota = {.max = {{"vcore", 16000}}}, .used = core},
      {.path = "root.etl", .parent = 0, .children = {2}, .is_leaf = false, .quota = {.max = {{"vcore", 4000}}}},
      {.path = "root.etl.a/b", .parent = 1, .is_managed = false, .used = core, .pending = core, .applications = {0}}};
  view.queues[1].used = core;
  view.queues[1].headroom = {{"vcore", 0}};
  for (QueueRow& queue : view.queues) {
    queue.users = {ann};
    queue.groups = {analysts};
  }
  view.queues[1].users[0].max_applications = 3;
}

}  // namespace

ClusterView sample_view() {
  const ResourceMap core = {{"vcore", 1000}};
  const ConfigMapData data = {.data = {{"queues.yaml", kSceneQueues}, {"log.level", "INFO"}}};
  ClusterView view = {.configuration = load_configuration({}, data, nullptr).value().configuration,
                      .started = second(1),
                      .node_count = 2,
                      .allocation_count = 1,
                      .applications_by_state = {{ApplicationState::Running, 1}, {ApplicationState::Rejected, 1}}};
  add_scene_queues(view);
  view.applications = {{.id = "job",
                        .queue = "root.etl.a/b",
                        .user = {"ann", {"analysts"}},
                        .charged_group = "analysts",
                        .state = ApplicationState::Running,
                        .history = {{second(11), ApplicationState::Accepted}, {second(12), ApplicationState::Running}},
                        .submitted = second(10),
                        .started = second(12),
                        .used = core,
                        .peak = core,
                        .pending = core,
                        .priority = 0,
                        .pods = {0, 1}}};
  view.rejected = {std::make_shared<const ApplicationRow>(ApplicationRow{
      .id = "stray", .state = ApplicationState::Rejected, .rejection = "no rule", .finished = second(13)})};
  const ResourceMap capacity = {{"vcore", 8000}};
  view.nodes = {{std::make_shared<const NodeSpec>(NodeSpec{.name = "n1", .capacity = capacity}),
                 core,
                 core,
                 {{"vcore", 6000}},
                 {0, 2}},
                {std::make_shared<const NodeSpec>(NodeSpec{.name = "n2", .cordoned = true, .capacity = capacity})}};
  view.pods = {{.spec = scene_pod("driver", OwnerKind::Other),
                .application = 0,
                .node = 0,
                .placed_at = second(12),
                .originator = true},
               {.spec = scene_pod("executor", OwnerKind::Other), .application = 0, .wait = 0},
               {.spec = scene_pod("agent", OwnerKind::Node), .node = 0, .placed_at = second(10)}};
  view.waits = {{.headline = "Not enough queue quota",
                 .message = "0 left",
                 .last_checked = second(14),
                 .checks = 2,
                 .attempted = true}};
  return view;
}

EngineAccess Scene::engine() const {
  return {.view = [this](ViewScope /*scope*/) { return std::make_shared<const ClusterView>(view_); },
          .audit = [this] { return audit_; },
          .usage = [this] { return usage_; }};
}

http::Response Scene::send(const http::Request& request) const {
  http::Response response = routes(engine(), events_, history_, metrics_)(request, Viewer::unrestricted());
  while (response.rest && response.rest(response.body)) {
  }
  return response;
}

http::Response Scene::call(const std::string& path) const {
  return send({.target = path.starts_with('P') ? "/ws/v1/partition/default" + path.substr(1) : path});
}

boost::json::value Scene::get(const std::string& path) const {
  const http::Response response = call(path);
  EXPECT_EQ(response.status, http::Status::Ok) << path << ": " << response.body;
  return parsed(response.body);
}

std::string Scene::refusal(const std::string& path) const {
  const http::Response response = call(path);
  const boost::json::value body = parsed(response.body);
  EXPECT_EQ(body.at("status_code"), std::to_underlying(response.status));
  EXPECT_EQ(body.at("message"), body.at("description"));
  return fmt::format("{} {}", std::to_underlying(response.status), body.at("message").as_string().c_str());
}

boost::json::value parsed(const std::string& text) { return boost::json::parse(text); }

}  // namespace alicorn::api
