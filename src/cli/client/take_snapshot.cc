#include "cli/client/take_snapshot.h"

#include <fmt/core.h>

#include <chrono>
#include <cstdio>
#include <string_view>
#include <utility>

#include "cli/client/list_pages.h"
#include "cli/client/remote.h"
#include "cli/client/terminal.h"
#include "config/configuration.h"
#include "daemon/cluster/watches.h"
#include "plan/snapshot/snapshot_writer.h"

namespace alicorn::cli {

OrError<std::string> take_snapshot(const ClientOptions& options) {
  const auto api_server = find_api_server(options);
  if (!api_server) return std::unexpected(api_server.error());
  plan::SnapshotWriter writer(std::chrono::system_clock::now());
  for (const codec::Kind& kind : codec::watched_kinds()) {
    kube::Collection collection = cluster::collection_of(kind);
    // The scheduler watches failed pods only to learn how they ended.
    if (collection.resource.plural == "pods") collection.field_selector = "status.phase!=Failed";
    const auto read =
        list_pages(**api_server, collection, [&](std::string_view page) { return writer.add_page(kind, page); });
    if (!read) return std::unexpected(read.error());
  }
  for (const std::string_view name : {kDefaultsConfigMap, kOverridesConfigMap}) {
    const auto read = list_pages(**api_server,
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
