#include "daemon/cluster/watches.h"

#include <memory>
#include <string>
#include <utility>

#include "model/facts.h"

namespace alicorn::cluster {
namespace {

kube::WatchHandlers feeding(FactFeed& facts, const codec::Kind& kind, const codec::PodOptions& options) {
  using Object = simdjson::dom::element;
  return {.on_list_started = [&facts, &kind] { facts.add(ListStarted{kind.source}); },
          .on_synced = [&facts, &kind] { facts.add(Synced{kind.source}); },
          .on_seen = [&facts, &kind, options](const Object& object) { facts.add(kind.decode_seen(object, options)); },
          .on_deleted = [&facts, &kind](const Object& object) { facts.add(kind.decode_deleted(object)); }};
}

}  // namespace

kube::Collection collection_of(const codec::Kind& kind) {
  return {.resource = {.group = std::string(kind.group),
                       .version = std::string(kind.version),
                       .plural = std::string(kind.plural)},
          .optional = kind.optional};
}

std::vector<Watch> watches_for_engine(FactFeed& facts, const Settings& settings) {
  const codec::PodOptions options = codec::pod_options_for(settings);
  std::vector<Watch> watches;
  watches.reserve(codec::watched_kinds().size());
  for (const codec::Kind& kind : codec::watched_kinds()) {
    watches.push_back({collection_of(kind), feeding(facts, kind, options)});
  }
  return watches;
}

}  // namespace alicorn::cluster
