#include "daemon/cluster/watches.h"

#include <memory>
#include <string>
#include <utility>

#include "codec/decoder_cache.h"
#include "model/facts.h"

namespace alicorn::cluster {
namespace {

kube::WatchHandlers feeding(FactFeed& facts, Source source, const codec::PodOptions& options) {
  using Object = simdjson::dom::element;
  return {.on_list_started = [&facts, source] { facts.add(ListStarted{source}); },
          .on_synced = [&facts, source] { facts.add(Synced{source}); },
          .on_seen =
              [&facts, source, options](const Object& object) {
                if (auto fact = codec::decode_seen(source, object, options)) facts.add(std::move(*fact));
              },
          .on_deleted = [&facts, source](const Object& object) { facts.add(codec::decode_deleted(source, object)); }};
}

}  // namespace

kube::Collection collection_of(const codec::Kind& kind) {
  return {.resource = {.group = std::string(kind.group),
                       .version = std::string(kind.version),
                       .plural = std::string(kind.plural)},
          .field_selector = std::string(kind.field_selector),
          .optional = kind.optional};
}

std::vector<Watch> watches_for_engine(FactFeed& facts, const Settings& settings) {
  const codec::PodOptions options = {.generate_unique_app_id = settings.generate_unique_app_id,
                                     .sharing = std::make_shared<codec::DecoderCache>()};
  std::vector<Watch> watches;
  watches.reserve(codec::kKinds.size());
  for (const codec::Kind& kind : codec::kKinds) {
    watches.push_back({collection_of(kind), feeding(facts, kind.source, options)});
  }
  return watches;
}

}  // namespace alicorn::cluster
