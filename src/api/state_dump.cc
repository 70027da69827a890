#include "api/state_dump.h"

#include <string>
#include <utility>
#include <vector>

#include "api/applications.h"
#include "api/config_json.h"
#include "api/diagnostics.h"
#include "api/events.h"
#include "api/history_json.h"
#include "api/indent.h"
#include "api/json_stream.h"
#include "api/nodes.h"
#include "api/partitions.h"
#include "api/queues.h"

namespace alicorn::api {
namespace {

std::string_view log_level_name(LogLevel level) {
  switch (level) {
    case LogLevel::Debug: return "debug";
    case LogLevel::Info: return "info";
    case LogLevel::Warn: return "warn";
    case LogLevel::Error: return "error";
    case LogLevel::DPanic: return "dpanic";
    case LogLevel::Panic: return "panic";
    case LogLevel::Fatal: break;
  }
  return "fatal";
}

JsonStream dumped_nodes(const Partition& partition) {
  return stream_object(Fields().always("partitionName", partition.config->name).take(),
                       {{"nodesInfo", partition.view->nodes.size(), nodes_stream(partition.view)}});
}

JsonStream dumped_queues(const Partition& partition) {
  return stream_value(queue_tree_json(*partition.view, partition.config->name));
}

JsonStream dumped_rules(const Partition& partition) {
  const PartitionConfig& config = *partition.config;
  return stream_value(Fields().always("partition", config.name).always("rules", placement_rules_json(config)).take());
}

}  // namespace

http::Response get_state_dump(const Query& query) {
  const ViewPtr& view = query.view;
  const Configuration& configuration = *view->configuration;
  const std::vector<Partition> partitions = partitions_of(view);

  std::vector<Member> dump;
  const auto add_unless_empty = [&dump](const char* key, json::array list) {
    if (!list.empty()) dump.push_back({key, stream_value(std::move(list))});
  };
  dump.push_back({"timestamp", stream_value(to_json(view->now))});
  dump.push_back({"partitions", stream_value(partitions_json(view))});
  if (ListField applications = all_applications(view); applications.size > 0) {
    dump.push_back({std::string(applications.key), std::move(applications.list)});
  }
  add_unless_empty("appHistory", application_history_json(query.history));
  dump.push_back({"nodes", stream_each(partitions, dumped_nodes)});
  dump.push_back({"clusterInfo", stream_value(clusters_json(*view))});
  add_unless_empty("containerHistory", container_history_json(query.history));
  dump.push_back({"queues", stream_each(partitions, dumped_queues)});
  dump.push_back({"rmDiagnostics", diagnostics_stream(view)});
  dump.push_back({"logLevel", stream_value(to_json(log_level_name(configuration.settings.log_levels.overall)))});
  dump.push_back({"config", [view](std::string& out) { return stream_value(config_json(*view->configuration))(out); }});
  dump.push_back({"placementRules", stream_each(partitions, dumped_rules)});
  add_unless_empty("eventStreams", open_streams_json(query.events));
  return json_response(indented(stream_members(std::move(dump))));
}

http::Response redirect_to_state_dump(const http::Call& call) {
  const std::string& target = call.request.target;
  std::string location(kStateDumpPath);
  if (const auto mark = target.find('?'); mark != std::string::npos) location.append(target, mark);
  return {.status = http::Status::MovedPermanently, .headers = {{"Location", location}}};
}

}  // namespace alicorn::api
