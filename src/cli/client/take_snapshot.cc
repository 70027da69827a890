#include "cli/client/take_snapshot.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "cli/client/remote.h"
#include "cli/client/terminal.h"
#include "config/configuration.h"
#include "daemon/cluster/watches.h"
#include "kube/repair_json.h"
#include "plan/snapshot/snapshot_writer.h"

namespace alicorn::cli {
namespace {

// Returns the token for the next page, as SnapshotWriter does.
using PageReader = std::function<std::optional<std::string>(std::string_view)>;

OrError<void> read_pages(Remote& api_server, const kube::Collection& collection, const PageReader& read) {
  std::string token;
  do {
    kube::Query query = {{"limit", "500"}};
    if (!collection.field_selector.empty()) query.emplace_back("fieldSelector", collection.field_selector);
    if (!token.empty()) query.emplace_back("continue", token);
    const kube::Response response = api_server.get(collection.resource.collection_path(), query);
    if (collection.optional && response.status == kube::status::kNotFound) return {};
    if (collection.optional && response.status == kube::status::kForbidden) {
      fmt::print(stderr, "alicorn: You may not list {}, so they are left out.\n", collection.resource.label());
      return {};
    }
    if (!response.ok()) return std::unexpected(api_server_error(api_server, response));
    std::optional<std::string> next = read(kube::repaired_json(response.body));
    if (!next) {
      return std::unexpected(fmt::format("{} did not answer with a list of {}. Check that it is an API server.",
                                         api_server.access().endpoint.server, collection.resource.label()));
    }
    token = std::move(*next);
  } while (!token.empty());
  return {};
}

}  // namespace

OrError<std::string> take_snapshot(const ClientOptions& options) {
  const auto api_server = find_api_server(options);
  if (!api_server) return std::unexpected(api_server.error());
  plan::SnapshotWriter writer(std::chrono::system_clock::now());
  for (const codec::Kind& kind : codec::watched_kinds()) {
    kube::Collection collection = cluster::collection_of(kind);
    // The scheduler watches failed pods only to learn how they ended.
    if (collection.resource.plural == "pods") collection.field_selector = "status.phase!=Failed";
    const auto read =
        read_pages(**api_server, collection, [&](std::string_view page) { return writer.add_page(kind, page); });
    if (!read) return std::unexpected(read.error());
  }
  for (const std::string_view name : {kDefaultsConfigMap, kOverridesConfigMap}) {
    const auto read = read_pages(**api_server,
                                 {.resource = {.plural = "configmaps", .namespace_name = options.scheduler_namespace},
                                  .field_selector = fmt::format("metadata.name={}", name)},
                                 [&](std::string_view page) { return writer.add_config_maps(page); });
    if (read) continue;
    const bool everywhere = options.scheduler_namespace.empty();
    return std::unexpected(read.error() +
                           (everywhere ? " With --scheduler-namespace NS, it is needed only there." : ""));
  }
  return std::move(writer).finish();
}

OrError<void> show_snapshot(const ClientOptions& options, Terminal& out) {
  const OrError<std::string> snapshot = take_snapshot(options);
  if (!snapshot) return std::unexpected(snapshot.error());
  out.write(*snapshot);
  return {};
}

}  // namespace alicorn::cli
