#pragma once

#include <vector>

#include "codec/kinds.h"
#include "config/settings.h"
#include "daemon/cluster/fact_feed.h"
#include "kube/list_watch.h"

namespace alicorn::cluster {

// A collection to watch. Whoever starts the watch sets the error handler.
struct Watch {
  kube::Collection collection;
  kube::WatchHandlers handlers;
};

kube::Collection collection_of(const codec::Kind& kind);

// Returns a watch for every kind that the engine observes. No object is kept, since the engine infers deletions from
// complete lists.
std::vector<Watch> watches_for_engine(FactFeed& facts, const Settings& settings);

}  // namespace alicorn::cluster
